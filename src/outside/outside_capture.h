// The ledger of a process that has no profiler in it, read with no signal and no stop.
#pragma once

#include <sys/types.h>

#include <string>

namespace pagescope::outside {

// A whole capture, with one snapshot that has no pages. Throws Error.
std::string capture_of(pid_t pid);

}  // namespace pagescope::outside
