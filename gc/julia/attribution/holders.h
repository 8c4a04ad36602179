// Names the roots, in the order in which they get to claim what they reach.
#pragma once

#include "julia/heap/heap_walk.h"
#include "recorder/tracing/holder_sink.h"

namespace pagescope::gc::julia {

// Call it after the walk's last pass, in the same pause. Live objects that no root reaches are
// charged to the runtime.
void trace_holders(const Runtime& julia, HeapWalk& walk, Crew& crew, HolderSink& sink);

}  // namespace pagescope::gc::julia
