// Which process `snap PID` means, and how to ask it.
#pragma once

#include <sys/types.h>

#include <cstdint>

#include "runtimes/profile.h"

namespace pagescope::cli {

struct SnapTarget {
  pid_t pid;
  const RuntimeProfile* attach_with;  // null if it listens for our signal
};

// A process that listens, else one that we can attach to: that one or, if it is a `pagescope run`,
// its one such descendant. Otherwise throws Error.
SnapTarget find_snap_target(pid_t pid);

}  // namespace pagescope::cli
