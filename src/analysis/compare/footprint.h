// One snapshot, reduced to the figures that can be held against a budget or another snapshot.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/blame/holders.h"
#include "analysis/blame/sites.h"
#include "analysis/blame/types.h"
#include "analysis/native/owners.h"
#include "analysis/time/time_usage.h"
#include "model/context.h"

namespace pagescope {

struct Footprint : SnapshotContext {
  std::optional<Bytes> rss;
  // These two are unknown, and there are no types, if the snapshot lists no pages.
  std::optional<Bytes> live;
  std::optional<Bytes> waste;
  TypeTable type_table;
  std::vector<TypeUsage> types;
  std::vector<RootUsage> roots;  // like roots are one, under the name of their group
  bool has_holders = false;
  bool has_regions = false;  // its waste is then no part of RSS
  std::optional<uint64_t> sites_rate;
  std::vector<LineUsage> sites;
  std::optional<std::vector<OwnerUsage>> owners;  // outside the heap, if they were looked for
  std::optional<Bytes> unreferenced;
  std::optional<TimeUsage> time;  // of the whole capture
};

Footprint footprint_of(SnapshotContext context, Snapshot snapshot);

// As in "heap.pgs@2".
std::string describe(const Footprint& footprint);

}  // namespace pagescope
