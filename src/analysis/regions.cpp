#include "analysis/regions.h"

#include "analysis/ledger.h"
#include "analysis/row_sums.h"
#include "analysis/waste.h"

namespace pagescope {

std::optional<RegionHeap> region_heap_of(const format::Commit& commit, const Snapshot& snapshot) {
  if (!commit.ledger || snapshot.pages.empty()) return std::nullopt;
  const auto region_size = find_amount(commit.ledger->facts, format::fact::kRegionSize);
  if (!region_size || region_size->value < kSmallestRegion) return std::nullopt;

  RegionHeap heap;
  heap.region_size = region_size->value;
  if (const auto limit = find_amount(commit.ledger->facts, format::fact::kHeapLimit))
    heap.limit = limit->value;
  heap.big_objects = snapshot.big_objects;
  for (const Page& page : snapshot.pages) {
    const bool is_humongous = page.header.kind == PAGESCOPE_PAGE_HUMONGOUS;
    heap.kinds[page.header.kind] += page;
    heap.committed += page.header.length;
    heap.used += is_humongous ? page.header.length : page.live_bytes + page.garbage_bytes;
    if (!is_humongous) continue;
    heap.waste += waste_of(page);
    for (const Tally& tally : page.tallies)
      if (tally.live)
        ++heap.humongous[{snapshot.types.names()[index_of(tally.type)], tally.live_bytes}];
  }
  for (auto& [kind, totals] : heap.kinds) totals.count = totals.bytes / heap.region_size;
  return heap;
}

RegionHeap& operator+=(RegionHeap& sum, const RegionHeap& more) {
  if (sum.region_size != more.region_size) sum.region_size = 0;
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
    if (kind == PAGESCOPE_PAGE_EDEN || kind == PAGESCOPE_PAGE_SURVIVOR)
      bytes += totals.garbage_bytes;
  return bytes;
}

Bytes garbage_of(const RegionHeap& heap) {
  Bytes bytes = 0;
  for (const auto& [kind, totals] : heap.kinds) bytes += totals.garbage_bytes;
  return bytes;
}

}  // namespace pagescope
