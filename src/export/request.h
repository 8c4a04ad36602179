// What a format is asked to write.
#pragma once

#include <cstddef>

#include "analysis/stacks.h"
#include "capture/capture.h"

namespace pagescope {

struct ExportRequest {
  const Capture& capture;
  size_t index;  // of the snapshot
  const Snapshot& snapshot;
  Measure measure;
  StackSource source;
};

}  // namespace pagescope
