#pragma once

#include <memory>
#include <string>

#include "recorder/capture.h"

namespace pagescope::gc {

// What every adapter is told when a snapshot is wanted.
struct SnapshotRequest {
  std::shared_ptr<Capture> capture;
  std::string trigger;
  bool holders = false;
};

}  // namespace pagescope::gc
