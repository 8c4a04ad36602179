// Which process `snap PID` means, and how to ask it.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace pagescope::cli {

struct SnapTarget {
  enum class Route : uint8_t { signal, attach };

  pid_t pid;
  Route route;
};

// A process that listens, else a JVM: that one or, if it is a `pagescope run`, its one such
// descendant. Otherwise throws Error.
SnapTarget find_snap_target(pid_t pid);

}  // namespace pagescope::cli
