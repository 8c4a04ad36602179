// Profiling from the moment that the agent is loaded until the JVM exits. Both throw an Error.
#pragma once

#include <jvmti.h>

#include <string_view>

namespace pagescope::gc::hotspot {

// `text` is the agent's options; see options.h.
void load_at_start(JavaVM* vm, std::string_view text);
void load_while_running(JavaVM* vm, std::string_view text);

}  // namespace pagescope::gc::hotspot
