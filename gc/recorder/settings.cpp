#include "recorder/settings.h"

#include <charconv>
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
    else if (word == "peak")
      at.peak = true;
    else if (word == "gc")
      at.gc = true;
    else
      throw Failure("\"" + word + "\" is not a trigger; use exit, peak or gc");
  }
  return at;
}

uint64_t parse_sites(std::string_view text) {
  uint32_t rate = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), rate);
  if (error != std::errc() || end != text.data() + text.size())
    throw Failure('"' + std::string(text) +
                  "\" is not a rate for sites; use 1000 for one allocation in 1,000, or 1 for all");
  return rate;
}

std::optional<Settings> settings_from_environment() {
  const char* out = getenv("PAGESCOPE_OUT");
  if (!out || !*out) return std::nullopt;
  Settings settings;
  settings.out = out;
  if (const char* at = getenv("PAGESCOPE_AT"); at && *at) settings.at = parse_triggers(at);
  if (const char* sites = getenv("PAGESCOPE_SITES"); sites && *sites)
    settings.sites = parse_sites(sites);
  if (const char* holders = getenv("PAGESCOPE_HOLDERS"); holders && *holders) {
    if (std::string_view("0") != holders && std::string_view("1") != holders)
      throw Failure("PAGESCOPE_HOLDERS is \"" + std::string(holders) + "\"; use 0 or 1");
    settings.holders = *holders == '1';
  }
  return settings;
}

}  // namespace pagescope::gc
