// Which of this process's pages are resident, as the kernel tells it at one moment.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/mapping_kind.h"

namespace pagescope::gc {

struct Range {
  uint64_t start = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - start; }
  bool contains(uint64_t address) const { return start <= address && address < end; }
  // Of size 0 if they do not overlap.
  Range within(Range bounds) const {
    const uint64_t first = std::max(start, bounds.start);
    return {first, std::max(first, std::min(end, bounds.end))};
  }
};

// Both are for ranges in address order.
inline auto first_ending_after(const std::vector<Range>& ranges, uint64_t address) {
  return std::partition_point(ranges.begin(), ranges.end(),
                              [&](const Range& range) { return range.end <= address; });
}
inline bool is_inside(const std::vector<Range>& ranges, uint64_t address) {
  const auto range = first_ending_after(ranges, address);
  return range != ranges.end() && range->contains(address);
}

struct Mapping {
  using Kind = MappingKind;

  Range range;
  Kind kind = Kind::anonymous;
  bool may_hold_pointers = false;  // it is private, readable and writable
  const std::string* name = nullptr;
  uint64_t resident = 0;
  uint64_t proportional = 0;     // its PSS
  uint64_t unclaimed = 0;        // of `resident`
  std::vector<uint8_t> pages{};  // a Residency::State each, once they have been asked for
  std::vector<std::pair<std::string_view, uint64_t>> claims{};  // the rest, by use
};

class Residency {
 public:
  // Throws if /proc is not there.
  Residency();
  Residency(const Residency&) = delete;

  uint64_t rss() const { return rss_; }
  uint64_t pss() const { return pss_; }
  uint64_t swapped() const { return swapped_; }
  // Whether the kernel would not say exactly which pages are resident.
  bool is_estimated() const { return is_estimated_; }
  // Those with resident pages, in address order.
  const std::vector<Mapping>& mappings() const { return mappings_; }

  // The resident bytes of the kernel pages that `range` touches, less those claimed before. So no
  // two claims count the same byte. `use` is a constant: what the list of mappings calls them.
  uint64_t claim(Range range, std::string_view use);
  // Of exactly `range`, claimed or not.
  uint64_t resident_in(Range range);
  // The same, in one mapping, even if all of it has been claimed.
  uint64_t resident_of(const Mapping& mapping, Range range);
  // The first stretch of `range`, of at most `most_bytes`, that is resident and may hold pointers.
  // It is of size 0 if there is none.
  Range first_scannable(Range range, uint64_t most_bytes);
  // The stretches of the mapping between its claimed pages. Call it after freeze().
  std::vector<Range> unclaimed_in(const Mapping& mapping) const;
  // The mappings there then count as anonymous, be they vast or of a file. Call it before any
  // claim.
  void expect_pages_in(Range range);
  // For shared memory that is mapped several times, and so is in the kernel's RSS several times.
  // Claims the mappings whose names start with `name`, and counts each page once.
  uint64_t count_views_once(std::string_view name, std::string_view use);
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
  std::set<std::string> names_;
  uint64_t rss_ = 0, pss_ = 0;
  uint64_t swapped_ = 0;
  bool is_estimated_ = false;
};

}  // namespace pagescope::gc
