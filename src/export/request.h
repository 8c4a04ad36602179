// What a format is asked to write.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "analysis/blame/stacks.h"
#include "analysis/time/time_selection.h"
#include "model/context.h"

namespace pagescope {

struct ExportRequest {
  SnapshotOrigin origin;
  const Snapshot& snapshot;
  Measure measure;
  StackSource source;
};

// The same, for samples of time.
struct TimeRequest {
  format::Process process;
  const TimeSelection& selection;
};

// A sentence, if the stacks are estimated.
std::optional<std::string> sampling_note(const ExportRequest& request);

}  // namespace pagescope
