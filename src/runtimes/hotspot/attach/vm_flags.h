// A running JVM's -XX flags, wherever they were set, read from its memory without stopping it.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string_view>

namespace pagescope::hotspot {

// Nothing if it cannot be read. That takes the right to ptrace, which Yama may withhold.
std::optional<bool> boolean_flag(pid_t pid, std::string_view name);

}  // namespace pagescope::hotspot
