#include "analysis/compare/footprint.h"

#include "analysis/blame/coverage.h"
#include "analysis/pages/ledger.h"
#include "analysis/pages/regions.h"

namespace pagescope {

Footprint footprint_of(SnapshotContext context, Snapshot snapshot) {
  Footprint footprint;
  static_cast<SnapshotContext&>(footprint) = std::move(context);
  footprint.warnings.insert(footprint.warnings.end(), snapshot.warnings.begin(),
                            snapshot.warnings.end());
  footprint.rss = rss_of(footprint.commit);
  if (auto native = native_usage_of(snapshot); native && !native->owners.empty()) {
    footprint.unreferenced = native->unreferenced_bytes;
    footprint.owners = outside_heap(std::move(native));
  }
  if (snapshot.pages.empty()) return footprint;

  footprint.types = usage_by_type(snapshot);
  const Usage all = coverage_of(snapshot, footprint.types).all;
  footprint.live = all.live_bytes;
  footprint.waste = all.pinned_bytes;
  footprint.has_regions = region_heap_of(footprint.commit, snapshot).has_value();
  footprint.has_holders = !snapshot.holders.empty();
  footprint.roots = usage_by_root(snapshot);
  for (RootUsage& root : footprint.roots)
    if (!root.group.empty()) root.root = root.group;
  if (snapshot.samples) footprint.sites_rate = snapshot.samples->rate;
  footprint.sites = usage_by_site(snapshot);
  footprint.type_table = std::move(snapshot.types);
  return footprint;
}

std::string describe(const Footprint& footprint) {
  return footprint.path + '@' + std::to_string(footprint.snapshot_index);
}

}  // namespace pagescope
