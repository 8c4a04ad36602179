// Which of this process's pages are resident, as the kernel tells it at one moment.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pagescope::gc {

struct Range {
  uint64_t start = 0;
  uint64_t end = 0;

  bool contains(uint64_t address) const { return start <= address && address < end; }
};

struct Mapping {
  enum class Kind : uint8_t { anonymous, file, code, main_heap, main_stack, vast };

  Range range;
  Kind kind = Kind::anonymous;
  uint64_t resident = 0;
  uint64_t unclaimed = 0;      // of `resident`
  std::vector<uint8_t> pages;  // a Residency::State each, once they have been asked for
};

class Residency {
 public:
  // Throws if /proc is not there.
  Residency();

  uint64_t rss() const { return rss_; }
  uint64_t swapped() const { return swapped_; }
  // Whether the kernel would not say exactly which pages are resident.
  bool is_estimated() const { return is_estimated_; }
  // Those with resident pages, in address order.
  const std::vector<Mapping>& mappings() const { return mappings_; }

  // The resident bytes of the kernel pages that `range` touches, less those claimed before. So no
  // two claims count the same byte.
  uint64_t claim(Range range);
  // Of exactly `range`, claimed or not.
  uint64_t resident_in(Range range);
  // Undoes Mapping::Kind::vast there. Call it before any claim.
  void expect_pages_in(Range range);
  // Until this, pages are looked at only when needed. Call it before memory changes.
  void freeze();

 private:
  enum State : uint8_t { kAbsent, kResident, kClaimed };

  template <class Visit>
  void for_each_overlap(Range range, Visit visit);
  void load_pages(Mapping& mapping);
  static bool read_pagemap(Mapping& mapping);
  void estimate_pages(Mapping& mapping);

  std::vector<Mapping> mappings_;
  uint64_t rss_ = 0;
  uint64_t swapped_ = 0;
  bool is_estimated_ = false;
};

}  // namespace pagescope::gc
