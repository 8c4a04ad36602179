// Finding the collector's pool pages, and what it knows of their slots.
#pragma once

#include <vector>

#include "julia/heap/slot_reader.h"
#include "julia/layout/runtime.h"
#include "recorder/memory/prefetch.h"

namespace pagescope::gc::julia {

enum class PageState : uint8_t { unmapped = 0, allocated = 1, lazily_freed = 2, freed = 3 };

PageState page_state(const Runtime& julia, Address address);
// In address order.
std::vector<Address> pages_in_state(const Runtime& julia, PageState state);

// Throws if the page's record makes no sense.
PoolPage read_pool_page(const Runtime& julia, Address start);

// `starts` are of pages that are in use.
template <class Visit>
void for_each_pool_page(const Runtime& julia, Words starts, Visit visit) {
  constexpr size_t kAhead = 4;
  for (size_t i = 0; i < starts.count; ++i) {
    if (i + 2 * kAhead < starts.count) {
      prefetch(starts[i + 2 * kAhead]);
      prefetch(load<void*>(starts[i + kAhead]));  // its record
    }
    visit(read_pool_page(julia, starts[i]));
  }
}

}  // namespace pagescope::gc::julia
