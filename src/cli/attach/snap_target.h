// Which process `snap PID` means, and how to ask it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace pagescope::cli {

struct SnapTarget {
  enum class Way : uint8_t { signal, next_collection, attach, outside };

  pid_t pid;
  Way way;
};

// That process or, if it is a `pagescope run`, the one that it runs. Both throw Error.
SnapTarget find_snap_target(pid_t pid, bool may_inject);
// It and its descendants, without pagescope itself.
std::vector<SnapTarget> find_family(pid_t pid, bool may_inject);

}  // namespace pagescope::cli
