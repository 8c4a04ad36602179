// Finding the collector's pool pages, and what it knows of their slots.
#pragma once

#include <vector>

#include "julia/runtime.h"

namespace pagescope::gc::julia {

constexpr Address kFirstSlot = 8;  // a page starts with a pointer to its record

enum class PageState : uint8_t { unmapped = 0, allocated = 1, lazily_freed = 2, freed = 3 };

PageState page_state(const Runtime& julia, Address address);
// In address order.
std::vector<Address> pages_in_state(const Runtime& julia, PageState state);

struct PoolPage {
  Address start = 0;
  uint32_t slot_size = 0;
  Address fresh = 0;       // slots from here on were never allocated, and may carry stale marks
  Address first_free = 0;  // the head of an ascending chain through the free slots' headers, or 0
};

// Throws if the page's record makes no sense.
PoolPage read_pool_page(const Runtime& julia, Address start);

}  // namespace pagescope::gc::julia
