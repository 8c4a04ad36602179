// How much of the heap a snapshot can attribute.
#pragma once

#include <optional>
#include <vector>

#include "analysis/blame/types.h"

namespace pagescope {

struct Coverage {
  Usage all;
  std::optional<Usage> without_holder;  // if holders were traced
  bool has_sites = false;
};

// `types` are all those of the snapshot.
Coverage coverage_of(const Snapshot& snapshot, const std::vector<TypeUsage>& types);

}  // namespace pagescope
