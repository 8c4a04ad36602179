// The counters that a JVM publishes in /tmp/hsperfdata_USER/PID.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

namespace pagescope::hotspot {

// Nothing if it publishes none, as with -XX:-UsePerfData or -XX:+PerfDisableSharedMem.
std::optional<std::string> text_counter(pid_t pid, std::string_view name);

}  // namespace pagescope::hotspot
