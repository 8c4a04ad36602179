#include "recorder/settings.h"

#include <cstdlib>
#include <sstream>

#include "recorder/failure.h"

namespace pagescope::gc {

Triggers parse_triggers(std::string_view comma_separated) {
  Triggers at;
  std::istringstream words{std::string(comma_separated)};
  for (std::string word; std::getline(words, word, ',');) {
    if (word == "exit")
      at.exit = true;
    else if (word == "gc")
      at.gc = true;
    else
      throw Failure("\"" + word + "\" is not a trigger; use exit or gc");
  }
  return at;
}

std::optional<Settings> settings_from_environment() {
  const char* out = getenv("PAGESCOPE_OUT");
  if (!out || !*out) return std::nullopt;
  Settings settings;
  settings.out = out;
  if (const char* at = getenv("PAGESCOPE_AT"); at && *at) settings.at = parse_triggers(at);
  return settings;
}

}  // namespace pagescope::gc
