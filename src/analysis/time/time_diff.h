// How the time of two runs differs.
#pragma once

#include <string>
#include <vector>

#include "analysis/time/time_usage.h"

namespace pagescope {

// In microseconds or in faults, so that runs with different intervals compare.
struct TimeChange {
  uint64_t before = 0, after = 0;
};

struct FunctionChange : FunctionName {
  TimeChange self, total;
};

struct TimeDiff {
  std::string mode;
  TimeChange all, collector;
  bool has_collector = false;
  std::vector<FunctionChange> functions;  // the largest change of `self` first
};

// Both have every function, and the same mode. A function is matched by its name and by its file's
// name, since the folder and the lines may differ between runs.
TimeDiff time_diff_of(const TimeUsage& before, const TimeUsage& after);

}  // namespace pagescope
