// What to record and when: the same for the environment, `pagescope run` and each language's API.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pagescope::gc {

struct Triggers {
  bool exit = false;
  bool peak = false;
  bool gc = false;
};

struct Settings {
  std::string out;  // may hold %p and %h
  Triggers at{true, true, false};
  std::optional<bool> holders;  // by default at every trigger but `gc`
  uint64_t sites = 0;           // sample about one allocation in this many; 0 for none
};

// These throw a Failure that shows the right spelling.
Triggers parse_triggers(std::string_view comma_separated);
uint64_t parse_sites(std::string_view text);
// Nothing unless PAGESCOPE_OUT is set.
std::optional<Settings> settings_from_environment();

}  // namespace pagescope::gc
