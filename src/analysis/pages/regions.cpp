#include "analysis/pages/regions.h"

#include <algorithm>

#include "analysis/compare/row_sums.h"
#include "analysis/pages/waste.h"

namespace pagescope {

std::optional<RegionHeap> region_heap_of(const format::Commit& commit, const Snapshot& snapshot) {
  const auto traits = std::find_if(commit.heaps.begin(), commit.heaps.end(), [](const auto& each) {
    return each.moves_objects && (each.page_size || each.limit);
  });
  if (traits == commit.heaps.end()) return std::nullopt;

  RegionHeap heap;
  heap.region_size = traits->page_size;
  heap.largest_region_size = traits->largest_page_size;
  heap.limit = traits->limit;
  heap.limit_name = traits->limit_name;
  heap.big_objects = snapshot.big_objects;
  for (const Page& page : snapshot.pages) {
    if (page.header.heap != traits - commit.heaps.begin()) continue;
    const bool is_humongous = page.header.kind == format::page_kind::kHumongous;
    heap.kinds[page.header.kind] += page;
    heap.committed += page.header.length;
    heap.used += is_humongous ? page.header.length : page.live_bytes + page.garbage_bytes;
    if (!is_humongous) continue;
    heap.waste += waste_of(page);
    for (const Tally& tally : page.tallies)
      if (tally.live)
        ++heap.humongous[{snapshot.types.names()[index_of(tally.type)], tally.live_bytes}];
  }
  if (heap.kinds.empty()) return std::nullopt;
  for (auto& [kind, totals] : heap.kinds)
    totals.count = heap.region_size ? totals.bytes / heap.region_size : 0;
  return heap;
}

RegionHeap& operator+=(RegionHeap& sum, const RegionHeap& more) {
  if (sum.region_size != more.region_size) sum.region_size = 0;
  sum.largest_region_size = std::min(sum.largest_region_size, more.largest_region_size);
  sum.limit = sum.limit && more.limit ? std::optional(*sum.limit + *more.limit) : std::nullopt;
  sum.committed += more.committed;
  sum.used += more.used;
  sum.waste += more.waste;
  for (const auto& [kind, totals] : more.kinds) RowSums::combine(sum.kinds[kind], totals);
  for (const auto& [object, count] : more.humongous) sum.humongous[object] += count;
  for (const auto& [size, count] : more.big_objects) sum.big_objects[size] += count;
  sum.processes += more.processes;
  return sum;
}

Bytes young_garbage_of(const RegionHeap& heap) {
  Bytes bytes = 0;
  for (const auto& [kind, totals] : heap.kinds)
    if (kind == format::page_kind::kEden || kind == format::page_kind::kSurvivor)
      bytes += totals.garbage_bytes;
  return bytes;
}

Bytes garbage_of(const RegionHeap& heap) {
  Bytes bytes = 0;
  for (const auto& [kind, totals] : heap.kinds) bytes += totals.garbage_bytes;
  return bytes;
}

}  // namespace pagescope
