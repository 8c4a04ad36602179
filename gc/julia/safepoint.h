// Getting one of Julia's threads to take a snapshot that the watcher wants: at the next allocation,
// or from the event loop if the program is idle.
#pragma once

#include "julia/layout/runtime.h"

namespace pagescope::gc::julia {

// Call it from a Julia thread, before the first request.
void prepare_for_safepoints(const Runtime& julia);
// From any thread.
void request_safepoint();
// Julia is about to close its event loop.
void refuse_safepoints();

}  // namespace pagescope::gc::julia
