// What each root holds, and along which paths.
#pragma once

#include <string>
#include <vector>

#include "analysis/blame/selection.h"
#include "analysis/blame/usage.h"

namespace pagescope {

// Its own `path` is the root. Each list adds up to it, except in pages and reclaimable bytes.
struct RootUsage : HolderUsage {
  std::vector<TypeShare> types;
  std::vector<HolderUsage> paths;
  // Only if it is known exactly: so not with a selection, nor for a root in a group.
  std::optional<Bytes> retained_bytes = std::nullopt;
  Bytes shared_bytes = 0;  // of what it holds
  std::string group{};     // what the tree of holders calls it, if that differs
};

// Every list has the most live and pinned bytes first, and is empty if holders were not traced.
std::vector<RootUsage> usage_by_root(const Snapshot& snapshot, const Selection& selection = {});
// By TypeId.
std::vector<std::vector<HolderUsage>> holders_by_type(const Snapshot& snapshot,
                                                      const Selection& selection = {});

}  // namespace pagescope
