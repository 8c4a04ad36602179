#pragma once

#include "hotspot/heap/liveness.h"
#include "recorder/output/serializer.h"
#include "recorder/output/snapshot_writer.h"

namespace pagescope::gc::hotspot {

// Drives the hooks over every region.
void walk_regions(Heap& heap, Liveness& liveness, Serializer& pages);

}  // namespace pagescope::gc::hotspot
