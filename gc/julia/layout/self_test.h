// Checks the probed layout against objects that we plant, before anything relies on it.
#pragma once

#include "julia/layout/runtime.h"

namespace pagescope::gc::julia {

// Throws, naming the part of the layout that is wrong.
void self_test(const Runtime& julia);
void check_layout(const char* part, bool holds);

}  // namespace pagescope::gc::julia
