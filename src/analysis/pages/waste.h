// A page's waste, and how it is shared out.
#pragma once

#include "model/snapshot.h"

namespace pagescope {

inline Bytes waste_of(const Page& page) {
  return page.live && traits_of(page.header).has_waste ? page.header.length - page.live_bytes : 0;
}

// The bytes of a page that objects can fill.
inline Bytes capacity_of(const format::PageHeader& page) {
  return page.slot_size ? format::slot_count(page) * page.slot_size : page.length - page.first_slot;
}

// Splits a page's waste among its live objects. Rounding is carried from one share to the next,
// so the shares are whole bytes and add up exactly.
class WasteShares {
 public:
  explicit WasteShares(const Page& page) : waste_(waste_of(page)), objects_(page.live) {}

  Bytes take(uint32_t objects) {
    if (objects == 0) return 0;
    const Bytes before = given_;
    served_ += objects;
    given_ = waste_ / objects_ * served_ + waste_ % objects_ * served_ / objects_;
    return given_ - before;
  }

 private:
  Bytes waste_;
  uint64_t objects_;
  uint64_t served_ = 0;
  Bytes given_ = 0;
};

}  // namespace pagescope
