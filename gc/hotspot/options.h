// What follows the library in -agentpath:LIBRARY=OPTIONS, or in jcmd's JVMTI.agent_load.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/settings.h"

namespace pagescope::gc::hotspot {

struct Options {
  Settings settings;
  bool is_from_environment = false;  // whether the capture's path came from there
  // With snapshot=, from `snap`: sample time, and wait at most so long to be asked again.
  std::optional<std::chrono::microseconds> lifetime;
  bool stop = false;
};

// The path in options that end with snapshot=PATH. It runs to their end, commas and all.
std::optional<std::string> snapshot_path(std::string_view text);

// Settings as NAME=VALUE, with commas between them, on top of those of the environment. `at` may
// repeat. Throws an Error that shows the right spelling.
Options parse_options(std::string_view text, std::optional<Settings> environment);

}  // namespace pagescope::gc::hotspot
