// Names the roots, in the order in which they get to claim what they reach.
#pragma once

#include "julia/heap/heap_walk.h"
#include "recorder/tracing/holder_sink.h"

namespace pagescope::gc::julia {

// After the walk's last pass, in the same pause. What is live and gets no holder is the runtime's.
void trace_holders(const Runtime& julia, HeapWalk& walk, HolderSink& sink);

}  // namespace pagescope::gc::julia
