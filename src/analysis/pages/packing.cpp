#include "analysis/pages/packing.h"

#include <algorithm>

#include "analysis/pages/waste.h"

namespace pagescope {

void Packing::add(const Page& page) {
  if (!page.live || !traits_of(page.header).packable) return;
  AlikePages& alike = by_shape_[{page.header.heap, page.header.slot_size, page.header.length}];
  ++alike.count;
  alike.live_bytes += page.live_bytes;
  alike.least_capacity = std::min(alike.least_capacity, capacity_of(page.header));
}

void Packing::add(const Packing& other) {
  for (const auto& [shape, more] : other.by_shape_) {
    AlikePages& alike = by_shape_[shape];
    alike.count += more.count;
    alike.live_bytes += more.live_bytes;
    alike.least_capacity = std::min(alike.least_capacity, more.least_capacity);
  }
}

Bytes Packing::reclaimable_bytes() const {
  Bytes freed = 0;
  for (const auto& [shape, alike] : by_shape_) {
    const uint64_t needed = (alike.live_bytes + alike.least_capacity - 1) / alike.least_capacity;
    if (needed < alike.count) freed += (alike.count - needed) * std::get<Bytes>(shape);
  }
  return freed;
}

}  // namespace pagescope
