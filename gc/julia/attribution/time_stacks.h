// Julia's stacks, for samples of time. Julia's own unwinder is not used: beside Profile.@profile it
// can deadlock.
#pragma once

#include "julia/layout/runtime.h"
#include "recorder/time/stack_reader.h"

namespace pagescope::gc::julia {

StackReader& time_stacks(const Runtime& julia);

}  // namespace pagescope::gc::julia
