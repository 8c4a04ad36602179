// Our place in Julia's collector: it calls us as it marks and as it starts to sweep.
#pragma once

#include "julia/recording.h"

namespace pagescope::gc::julia {

// Checks the layout and hooks the collector, the first time. Throws if that failed.
const Runtime& attach();
RuntimeName runtime_name();

// Runs a full collection and writes an exact snapshot of it. Call it from a Julia thread.
void take_snapshot(const Request& request);
bool is_taking_snapshot();  // on this thread

}  // namespace pagescope::gc::julia
