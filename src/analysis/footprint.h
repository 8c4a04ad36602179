// One snapshot, reduced to the figures that can be held against a budget or another snapshot.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/sites.h"
#include "analysis/types.h"
#include "capture/capture.h"

namespace pagescope {

struct Footprint {
  std::string path;
  size_t index = 0;
  format::Commit commit;
  std::vector<std::string> warnings;

  std::optional<Bytes> rss;
  uint64_t pid = 0;
  std::vector<format::OtherProcess> other_processes;  // of the same run
  // These two are unknown, and there are no types, if the snapshot lists no pages.
  std::optional<Bytes> live;
  std::optional<Bytes> waste;
  TypeTable type_table;
  std::vector<TypeUsage> types;
  bool has_holders = false;
  bool has_regions = false;  // its waste is then no part of RSS
  std::optional<uint64_t> sites_rate;
  std::vector<LineUsage> sites;
};

Footprint footprint_of(const Capture& capture, size_t index);

// As in "heap.pgs@2".
std::string describe(const Footprint& footprint);

}  // namespace pagescope
