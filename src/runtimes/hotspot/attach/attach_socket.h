// The socket /tmp/.java_pidN. A JVM opens it when it gets SIGQUIT while /tmp/.attach_pidN exists.
#pragma once

#include <sys/types.h>

#include "base/descriptor.h"
#include "process/deadline.h"

namespace pagescope::hotspot {

// A connection that does not block. Signals the JVM only if that is needed and harmless. Throws
// Error.
Descriptor connect_to_listener(pid_t pid, const Deadline& deadline);

}  // namespace pagescope::hotspot
