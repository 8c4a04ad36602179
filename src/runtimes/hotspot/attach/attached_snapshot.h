// One snapshot of a running JVM.
#pragma once

#include "process/attach_request.h"

namespace pagescope::hotspot {

// Throws Error.
void snapshot_by_attaching(const AttachRequest& request);

}  // namespace pagescope::hotspot
