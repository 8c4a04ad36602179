// Switching profiling on for the life of the process, and the snapshot at its end.
#pragma once

#include "base/settings.h"

namespace pagescope::gc::julia {

// Call these from a Julia thread.
void hook_exit();
void enable(const Settings& settings, bool from_environment);
// Does what PAGESCOPE_OUT asks, the first time. It says why if it cannot, and does not throw.
void enable_from_environment() noexcept;

// Before Julia starts: arranges for enable_from_environment() to run just ahead of the program.
void enable_when_julia_is_up(int argc, char** argv);

}  // namespace pagescope::gc::julia
