#pragma once

#include "hotspot/heap/liveness.h"
#include "hotspot/heap/native_offers.h"
#include "recorder/output/serializer.h"
#include "recorder/output/snapshot_writer.h"

namespace pagescope::gc::hotspot {

// Drives the hooks over every region. `offers` may be null.
void walk_regions(Heap& heap, Liveness& liveness, Serializer& pages, NativeOffers* offers);

}  // namespace pagescope::gc::hotspot
