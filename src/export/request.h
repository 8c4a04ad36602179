// What a format is asked to write.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "analysis/blame/stacks.h"
#include "model/context.h"

namespace pagescope {

struct ExportRequest {
  SnapshotOrigin origin;
  const Snapshot& snapshot;
  Measure measure;
  StackSource source;
};

// A sentence, if the stacks are estimated.
std::optional<std::string> sampling_note(const ExportRequest& request);

}  // namespace pagescope
