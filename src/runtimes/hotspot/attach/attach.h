// HotSpot's attach protocol, which jcmd speaks too.
#pragma once

#include <sys/types.h>

#include <string>

#include "process/deadline.h"

namespace pagescope::hotspot {

// Has a JVM that has finished starting call the library's Agent_OnAttach, and waits until that
// returns. Throws Error.
void load_agent(pid_t pid, const std::string& library, const std::string& options,
                const Deadline& deadline);

}  // namespace pagescope::hotspot
