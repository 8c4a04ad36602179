#pragma once

#include <cstddef>

#include "capture/capture.h"
#include "export/output.h"

namespace pagescope {

// Writes a closed capture that holds just that snapshot. Throws Error.
void write_single_snapshot(const Capture& capture, size_t index, Output& output);

}  // namespace pagescope
