// Checks a snapshot's native chunk, and adds it to the model.
#pragma once

#include <vector>

#include "model/snapshot.h"

namespace pagescope {

// Both throw format::Malformed. Call the first before holders are attached, and the second once
// sites have been.
void attach_native(Snapshot& snapshot, std::vector<format::Native> chunks);
void check_native_stacks(Snapshot& snapshot);

}  // namespace pagescope
