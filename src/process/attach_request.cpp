#include "process/attach_request.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/proc.h"

namespace pagescope {

void require_running(pid_t pid) {
  const char state = state_of(pid);
  if (state == 'X' || state == 'Z')
    throw Error(fmt::format("process {} ended before it answered", pid));
  if (state == 'T' || state == 't')
    throw Error(fmt::format("process {0} is stopped; resume it with `kill -CONT {0}`", pid));
}

}  // namespace pagescope
