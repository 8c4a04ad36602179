// What each object keeps in malloc's heap and in mappings, for the tracer to charge to its holder.
#pragma once

#include <cstdint>

#include "page_profiler.h"
#include "recorder/memory/address_map.h"

namespace pagescope::gc {

class OwnedBytes {
 public:
  // `owner` is its number in the snapshot's native chunk. Returns false if there is no room.
  bool add(uint64_t object, pagescope_name type, uint32_t owner, bool is_mapped, uint64_t bytes) {
    if (!by_object_.has_room()) return false;
    averages_[uint64_t{type} + 1];
    Share& share = by_object_[object + is_mapped];
    share = {owner, share.bytes + bytes};
    return true;
  }
  // For the objects of the type that were not added.
  void set_average(pagescope_name type, uint32_t owner, uint64_t bytes) {
    averages_[uint64_t{type} + 1] = {owner, bytes};
  }

  bool has_type(pagescope_name type) { return averages_.find(uint64_t{type} + 1); }

  // Calls visit(owner, bytes). The type is one that has_type().
  template <class Visit>
  void for_each_of(uint64_t object, pagescope_name type, Visit visit) {
    const Share* blocks = by_object_.find(object);
    const Share* mappings = by_object_.find(object + 1);
    if (!blocks && !mappings) blocks = averages_.find(uint64_t{type} + 1);
    for (const Share* share : {blocks, mappings})
      if (share && share->bytes) visit(share->owner, share->bytes);
  }

 private:
  struct Share {
    uint64_t owner : 16, bytes : 48;
  };

  AddressMap<Share> by_object_, averages_;
};

}  // namespace pagescope::gc
