#pragma once

#include "hotspot/liveness.h"
#include "recorder/snapshot.h"

namespace pagescope::gc::hotspot {

// Drives the hooks over every region.
void walk_regions(Heap& heap, Liveness& liveness, Snapshot& snapshot);

}  // namespace pagescope::gc::hotspot
