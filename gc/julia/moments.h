// Getting one of Julia's threads to take a snapshot that the watcher wants: at the next allocation,
// or from the event loop if the program is idle.
#pragma once

#include "julia/runtime.h"

namespace pagescope::gc::julia {

// Call it from a Julia thread, before the first request.
void prepare_for_moments(const Runtime& julia);
// From any thread.
void ask_for_a_moment();
// Julia is about to close its event loop.
void refuse_moments();

}  // namespace pagescope::gc::julia
