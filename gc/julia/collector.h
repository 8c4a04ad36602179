// Our place in Julia's collector: it calls us as it marks and as it starts to sweep.
#pragma once

#include <memory>

#include "julia/layout/runtime.h"
#include "julia/layout/type_names.h"
#include "recorder/recording.h"

namespace pagescope::gc::julia {

// Checks the layout and hooks the collector, the first time. Throws if that failed.
const Runtime& attach();

// Runs a full collection for `recording`. Call it from a Julia thread.
void collect_for(const std::shared_ptr<Recording>& recording, Spelling spelling);
bool is_taking_snapshot();  // on this thread

}  // namespace pagescope::gc::julia
