// Loads the profiler into a running process whose runtime has no way to load an agent.
#pragma once

#include <string>
#include <vector>

#include "process/attach_request.h"

namespace pagescope {

struct Injection {
  std::string runtime;             // as gc/attach/attach.c knows it
  std::vector<std::string> files;  // that its adapter needs, of our library folder
  bool has_own_stacks = false;     // for tasks or fibers, each a mapping with room for C code
};

// Throws Error, and the process goes on.
void snapshot_by_injecting(const AttachRequest& request, const Injection& injection);

}  // namespace pagescope
