// The processes that share memory with this one because of a fork.
#pragma once

#include <vector>

#include "format/ledger.h"

namespace pagescope::gc {

// Call it as profiling begins.
void follow_forks();

// The PSS of the first profiled process and of all its descendants, read one straight after the
// other. Empty if this process has no part in a fork, or if that would take too long.
std::vector<format::ProcessShare> read_family();

}  // namespace pagescope::gc
