#pragma once

#include "hotspot/liveness.h"
#include "recorder/snapshot.h"

namespace pagescope::gc::hotspot {

// Drives the hooks over every region.
void walk_regions(Heap& heap, Liveness& liveness, Snapshot& snapshot);

inline pagescope_name name_in(Snapshot& snapshot, const Heap& heap, Class& type) {
  if (!type.name) type.name = snapshot.intern(heap.classes.name_of(type.klass));
  return type.name;
}

}  // namespace pagescope::gc::hotspot
