// The ways in which `snap` gets one snapshot of one process. Each throws Error.
#pragma once

#include <string>

#include "cli/attach/listening_process.h"
#include "process/attach_request.h"
#include "runtimes/profile.h"

namespace pagescope::cli {

// Returns its number in the process's own capture. If `copy` is not empty, it is written there too.
size_t snap_by_signal(const ListeningProcess& process, const std::string& copy,
                      const Deadline& deadline);

// Writes the snapshot to `path`. The caller need not set `request.use`.
void snap_by_attaching(const RuntimeProfile& profile, AttachRequest request,
                       const std::string& path);

// Returns the capture, which is at `path` too.
std::string snap_from_outside(pid_t pid, const std::string& path);

}  // namespace pagescope::cli
