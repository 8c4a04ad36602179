// What must hold before a JVM is attached to. Each of these throws Error, and disturbs nothing.
#pragma once

#include <sys/types.h>

#include "process/deadline.h"

namespace pagescope::hotspot {

void require_permission(pid_t pid);
void wait_until_started(pid_t pid, const Deadline& deadline);
// SIGQUIT starts the attach listener. But it kills a JVM that does not catch it, and makes one with
// attaching disabled print a thread dump.
void require_harmless_sigquit(pid_t pid);

}  // namespace pagescope::hotspot
