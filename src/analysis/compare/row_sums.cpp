#include "analysis/compare/row_sums.h"

#include "analysis/blame/grouping.h"

namespace pagescope {

void RowSums::combine(Usage& sum, const Usage& more) { add_to(sum, more); }

void RowSums::combine(PageTotals& sum, const PageTotals& more) {
  sum.count += more.count;
  sum.bytes += more.bytes;
  sum.live_bytes += more.live_bytes;
  sum.garbage_bytes += more.garbage_bytes;
  sum.empty_bytes += more.empty_bytes;
  sum.waste_bytes += more.waste_bytes;
}

void RowSums::combine(TypeUsage& sum, TypeUsage more) {
  combine(static_cast<Usage&>(sum), more);
  sum.garbage += more.garbage;
  sum.garbage_bytes += more.garbage_bytes;
  add(sum.holders, std::move(more.holders));
  add(sum.sites, std::move(more.sites));
}

void RowSums::combine(RootUsage& sum, RootUsage more) {
  combine(static_cast<Usage&>(sum), more);
  sum.retained_bytes = sum.retained_bytes && more.retained_bytes
                           ? std::optional(*sum.retained_bytes + *more.retained_bytes)
                           : std::nullopt;
  sum.shared_bytes += more.shared_bytes;
  add(sum.types, std::move(more.types));
  add(sum.paths, std::move(more.paths));
}

void RowSums::combine(SiteUsage& sum, const SiteUsage& more) {
  combine(static_cast<Usage&>(sum), more);
  sum.rate = std::max(sum.rate, more.rate);
}

void RowSums::combine(LineUsage& sum, LineUsage more) {
  combine(static_cast<SiteUsage&>(sum), more);
  add(sum.types, std::move(more.types));
}

void RowSums::combine(Allocated& sum, const Allocated& more) {
  sum.count += more.count;
  sum.bytes += more.bytes;
}

void RowSums::combine(FunctionBytes& sum, const FunctionBytes& more) {
  sum.allocated_bytes += more.allocated_bytes;
  sum.live_bytes += more.live_bytes;
}

void RowSums::combine(FunctionUsage& sum, FunctionUsage more) {
  combine(static_cast<FunctionBytes&>(sum), more);
  sum.own_allocated_bytes += more.own_allocated_bytes;
  sum.own_live_bytes += more.own_live_bytes;
  add(sum.callers, std::move(more.callers));
  add(sum.callees, std::move(more.callees));
}

void RowSums::combine(PackageUsage& sum, const PackageUsage& more) {
  sum.live_bytes += more.live_bytes;
  sum.native_bytes += more.native_bytes;
  sum.allocated_bytes += more.allocated_bytes;
}

void RowSums::combine(Retained& sum, Retained more) {
  sum.members += more.members;
  sum.objects += more.objects;
  sum.retained_bytes += more.retained_bytes;
  sum.is_exact &= more.is_exact;
  sum.shared_bytes += more.shared_bytes;
  sum.native_bytes += more.native_bytes;
  sum.nonresident_bytes += more.nonresident_bytes;
  add(sum.children, std::move(more.children));
}

void RowSums::combine(SharedMemory& sum, const SharedMemory& more) {
  sum.bytes += more.bytes;
  sum.estimated |= more.estimated;
}

void RowSums::combine(SizeClass& sum, const SizeClass& more) {
  combine(sum.pages, more.pages);
  sum.live += more.live;
  for (size_t bucket = 0; bucket < kOccupancyBuckets; ++bucket)
    sum.occupancy[bucket] += more.occupancy[bucket];
}

void RowSums::combine(FixTogether& sum, const FixTogether& more) {
  sum.reclaimable_bytes += more.reclaimable_bytes;
  sum.separately_bytes += more.separately_bytes;
}

void RowSums::combine(format::Amount& sum, const format::Amount& more) {
  sum.value += more.value;
  sum.estimated |= more.estimated;
}

void RowSums::combine(format::BlockSize& sum, const format::BlockSize& more) {
  sum.blocks += more.blocks;
}

void RowSums::combine(NativeHolder& sum, const NativeHolder& more) {
  sum.objects += more.objects;
  sum.bytes += more.bytes;
}

void RowSums::combine(NativeLine& sum, const NativeLine& more) { sum.bytes += more.bytes; }

void RowSums::combine(OwnerUsage& sum, OwnerUsage more) {
  sum.objects += more.objects;
  sum.blocks += more.blocks;
  sum.pss += more.pss;
  sum.stacks.insert(sum.stacks.end(), more.stacks.begin(), more.stacks.end());
  add(sum.holders, std::move(more.holders));
  add(sum.sites, std::move(more.sites));
}

void RowSums::finish_inside(OwnerUsage& row) {
  finish(row.holders);
  finish(row.sites);
}

void RowSums::finish_inside(TypeUsage& row) {
  finish(row.holders);
  finish(row.sites);
}

void RowSums::finish_inside(RootUsage& row) {
  finish(row.types);
  finish(row.paths);
}

void RowSums::finish_inside(LineUsage& row) { finish(row.types); }

void RowSums::finish_inside(FunctionUsage& row) {
  finish(row.callers);
  finish(row.callees);
}

}  // namespace pagescope
