// Who holds each live object: a static field, a thread, or native code.
#pragma once

#include "hotspot/attribution/threads.h"
#include "hotspot/heap/safepoint.h"
#include "recorder/tracing/holder_sink.h"

namespace pagescope::gc::hotspot {

void trace_holders(StoppedWorld& world, const Threads& threads, HolderSink& sink);

}  // namespace pagescope::gc::hotspot
