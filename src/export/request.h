// What a format is asked to write.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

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

// A sentence, if the stacks are scaled up from samples.
std::optional<std::string> sampling_note(const ExportRequest& request);

}  // namespace pagescope
