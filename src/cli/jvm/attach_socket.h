// The socket /tmp/.java_pidN. A JVM opens it when it gets SIGQUIT while /tmp/.attach_pidN exists.
#pragma once

#include <sys/types.h>

#include "cli/deadline.h"
#include "recorder/descriptor.h"

namespace pagescope::cli::jvm {

// A connection that does not block. Signals the JVM only if that is needed and harmless. Throws
// Error.
gc::Descriptor connect_to_listener(pid_t pid, const Deadline& deadline);

}  // namespace pagescope::cli::jvm
