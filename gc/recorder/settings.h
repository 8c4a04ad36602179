// What to record and when: the same for the environment, `pagescope run` and each language's API.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pagescope::gc {

struct Triggers {
  bool exit = false;
  bool gc = false;
};

struct Settings {
  std::string out;  // may hold %p and %h
  Triggers at{true, false};
};

// These throw a Failure that shows the right spelling.
Triggers parse_triggers(std::string_view comma_separated);
// Nothing unless PAGESCOPE_OUT is set.
std::optional<Settings> settings_from_environment();

}  // namespace pagescope::gc
