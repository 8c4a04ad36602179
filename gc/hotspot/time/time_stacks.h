// HotSpot's stacks, for samples of time.
#pragma once

#include <atomic>

#include "hotspot/adapter.h"
#include "recorder/time/stack_reader.h"

namespace pagescope::gc::hotspot {

// While a collection has the program stopped.
inline std::atomic<bool> is_collecting = false;

// On a thread that the JVM knows.
StackReader& time_stacks(const HotSpotAdapter& adapter);

}  // namespace pagescope::gc::hotspot
