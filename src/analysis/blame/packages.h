// What each gem, package or jar allocated, whoever called it.
#pragma once

#include <string>
#include <vector>

#include "analysis/blame/selection.h"

namespace pagescope {

// Figures from samples.
struct PackageUsage {
  std::string name;
  Bytes live_bytes = 0;
  Bytes native_bytes = 0;     // in use in malloc; only without a selection
  Bytes allocated_bytes = 0;  // dead or alive; not for a holder
};

// An allocation counts for the innermost package or application code on its stack. The most live
// and native bytes come first.
std::vector<PackageUsage> usage_by_package(const Snapshot& snapshot, const Selection& selection);

inline Bytes weight_of(const PackageUsage& row) { return row.live_bytes + row.native_bytes; }

}  // namespace pagescope
