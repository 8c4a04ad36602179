// What a heap's objects may point to outside that heap. An adapter fills this in as it walks, when
// malloc is not locked and its blocks are not yet known. The search for owners reads it afterwards.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "base/load.h"
#include "malloc/blocks/address_filter.h"
#include "malloc/survey.h"
#include "page_profiler.h"
#include "recorder/marking/address_set.h"
#include "recorder/memory/address_map.h"

namespace pagescope::gc {

// What an object is to the memory that it points to. Where several point, the earlier kind wins.
enum class Claim : uint8_t {
  pool,  // the start of a list of spare blocks, linked by their first words; the rest is stale
  object,
  code,
  symbols,
  cleaner,      // it is there only to free the memory of another
  finalizable,  // dead, and its finalizer has yet to run
  garbage,      // dead, and the sweep will free what it has
};

// Addresses at one bit for every 16 bytes, which is enough to find their blocks again.
class PointerSet {
 public:
  void insert(uint64_t address) { halves_.insert(address / 2); }
  template <class Visit>
  void for_each(Visit visit) {
    halves_.for_each([&](uint64_t half) { visit(half * 2); });
  }

 private:
  AddressSet halves_;
};

class Offers {
 public:
  // Objects of one type, with one claim.
  struct Group {
    pagescope_name type;
    Claim claim;
    uint64_t listed = 0;
    // Once the budget has no room to list them, it is no longer known which object points where.
    uint64_t unlisted_objects = 0, last_object = 0;
    std::unique_ptr<PointerSet> unlisted = nullptr;
  };
  struct Pointer {
    uint64_t address : 48, group : 16;
    uint64_t object;
  };
  struct Stretch {
    Range range;
    uint64_t object;
    uint32_t group;
  };

  Offers(const MallocSurvey& survey, const Residency& residency);

  // `object` is as the tracer will know it, or 0. Several threads may offer words and stretches,
  // and reclassify, at once.
  void add_words(pagescope_name type, Claim claim, uint64_t object, Range words) {
    for (uint64_t at = words.start; at + 8 <= words.end; at += 8)
      if (may_point_outside(load(at))) return add_pointers(type, claim, object, {at, words.end});
  }
  // For plain data that the object is known to stand for. It is not looked into.
  void add_stretch(pagescope_name type, Claim claim, uint64_t object, Range range);
  // For a block that the heap's own pages count, or would if its object were alive.
  void add_data(uint64_t address, bool is_live = true) {
    if (outside_.may_contain(address)) (is_live ? data : garbage_data).insert(address);
  }
  // Changes the claim that the object's words have, or will have.
  void reclassify(uint64_t object, Claim claim);
  // For a heap whose own references would pass for such pointers.
  void ignore(Range heap) { ignored_ = heap; }
  // Call it after the last offer.
  void apply_reclassifications();

  bool may_point_outside(uint64_t word) const {
    // Any page-aligned word in this range may be the start of a mapping that we do not know of yet.
    constexpr uint64_t kLowestMapping = uint64_t{1} << 40, kHighest = uint64_t{1} << 47;
    return (outside_.may_contain(word) ||
            (word % 4096 == 0 && word - kLowestMapping < kHighest - kLowestMapping)) &&
           !ignored_.contains(word);
  }

  std::vector<Group> groups;
  std::deque<Pointer> pointers;
  std::deque<Stretch> stretches;
  PointerSet data, garbage_data;

 private:
  uint32_t group_for(pagescope_name type, Claim claim);
  void add_pointers(pagescope_name type, Claim claim, uint64_t object, Range words);
  void add_pointer(uint32_t number, uint64_t object, uint64_t address);

  AddressFilter outside_;
  Range ignored_;
  std::mutex mutex_;
  AddressMap<uint32_t> group_numbers_;
  AddressMap<Claim> reclassified_;
  bool is_full_ = false;
};

}  // namespace pagescope::gc
