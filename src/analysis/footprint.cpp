#include "analysis/footprint.h"

#include "analysis/coverage.h"
#include "analysis/ledger.h"
#include "analysis/regions.h"

namespace pagescope {

Footprint footprint_of(const Capture& capture, size_t index) {
  Snapshot snapshot = capture.load(index);
  Footprint footprint;
  footprint.path = capture.path();
  footprint.index = index;
  footprint.commit = capture.snapshot(index).commit;
  footprint.warnings = capture.warnings(index);
  footprint.pid = capture.process().pid;
  footprint.other_processes = capture.other_processes();
  footprint.rss = rss_of(footprint.commit);
  if (snapshot.pages.empty()) return footprint;

  footprint.types = usage_by_type(snapshot);
  const Usage all = coverage_of(snapshot, footprint.types).all;
  footprint.live = all.live_bytes;
  footprint.waste = all.pinned_bytes;
  footprint.has_regions = region_heap_of(footprint.commit, snapshot).has_value();
  footprint.has_holders = !snapshot.holders.empty();
  if (snapshot.samples) footprint.sites_rate = snapshot.samples->rate;
  footprint.sites = usage_by_site(snapshot);
  footprint.type_table = std::move(snapshot.types);
  return footprint;
}

std::string describe(const Footprint& footprint) {
  return footprint.path + '@' + std::to_string(footprint.index);
}

}  // namespace pagescope
