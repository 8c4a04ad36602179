// What each type occupies, and the waste that it is to blame for.
#pragma once

#include <string>
#include <vector>

#include "analysis/blame/selection.h"
#include "analysis/blame/usage.h"
#include "model/snapshot.h"

namespace pagescope {

struct TypeUsage : Usage {
  TypeId id = TypeId::unknown;
  std::string name;
  uint64_t garbage = 0;
  Bytes garbage_bytes = 0;
  bool whole = true;  // false for one holder's part of the type, which has no garbage or sites
  // Both have the most live and pinned bytes first, and are empty if they were not recorded.
  std::vector<HolderUsage> holders;  // they add up to the type
  std::vector<SiteUsage> sites;
};

// The types that have objects, those with the most live and pinned bytes first.
std::vector<TypeUsage> usage_by_type(const Snapshot& snapshot, const Selection& selection = {});

}  // namespace pagescope
