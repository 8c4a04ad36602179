#include "base/settings.h"

#include <cctype>
#include <charconv>
#include <cstdlib>
#include <sstream>

#include "base/error.h"
#include "base/quantities.h"

namespace pagescope {
namespace {

constexpr uint64_t kSmallestCapture = 64U << 10;

std::string quoted(std::string_view text) { return '"' + std::string(text) + '"'; }

void add_trigger(Triggers& at, std::string_view word) {
  const size_t equals = word.find('=');
  const std::string_view name = trimmed(word.substr(0, equals));
  const std::string_view value = equals == std::string_view::npos ? "" : word.substr(equals + 1);
  if (word == "exit")
    at.exit = true;
  else if (word == "peak")
    at.peak = true;
  else if (word == "gc")
    at.gc = true;
  else if (word == "signal")
    at.signal = true;
  else if (name == "every" && !value.empty())
    at.every = parse_duration(value);
  else if (name == "rss" && !value.empty())
    at.rss.push_back(value.back() == '%' ? RssLevel{0, parse_share(value)}
                                         : RssLevel{parse_size(value), 0});
  else
    throw Error(quoted(word) +
                " is not a trigger; use exit, peak, gc, signal, every=30s, rss=2GiB or rss=90%");
}

Triggers parse_triggers(std::string_view comma_separated) {
  Triggers at;
  std::istringstream words{std::string(comma_separated)};
  for (std::string word; std::getline(words, word, ',');) add_trigger(at, trimmed(word));
  return at;
}

uint64_t parse_sites(std::string_view text) {
  uint32_t rate = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), rate);
  if (error != std::errc() || end != text.data() + text.size())
    throw Error(quoted(text) +
                " is not a rate for sites; use 1000 for one allocation in 1,000, or 1 for all");
  return rate;
}

bool parse_switch(std::string_view text) {
  if (text == "0" || text == "false") return false;
  if (text == "1" || text == "true") return true;
  throw Error(quoted(text) + " is neither on nor off; use 1 or 0");
}

uint64_t parse_max_size(std::string_view text) {
  const uint64_t bytes = parse_size(text);
  if (bytes < kSmallestCapture) throw Error("a capture needs at least 64KiB, not " + quoted(text));
  return bytes;
}

}  // namespace

void Settings::set(std::string_view name, std::string_view value) {
  if (name == "sites") sites_near_limit = false;
  if (name == "out")
    out = value;
  else if (name == "at")
    at = parse_triggers(value);
  else if (name == "holders")
    holders = parse_switch(trimmed(value));
  else if (name == "sites")
    sites = parse_sites(trimmed(value));
  else if (name == "budget")
    budget = parse_share(value);
  else if (name == "max_size")
    max_size = parse_max_size(value);
  else if (name == "compaction")
    compaction = parse_switch(trimmed(value));
  else
    throw Error(quoted(name) +
                " is not a setting; use out, at, holders, sites, budget, max_size or compaction");
}

std::optional<Settings> settings_from_environment() {
  Settings settings;
  for (const std::string_view name : kSettingNames) {
    std::string variable = "PAGESCOPE_";
    for (const char letter : name) variable += static_cast<char>(std::toupper(letter));
    try {
      if (const char* value = getenv(variable.c_str()); value && *value) settings.set(name, value);
    } catch (const Error& failure) {
      throw Error(variable + ": " + failure.what());
    }
    if (settings.out.empty()) return std::nullopt;
  }
  return settings;
}

}  // namespace pagescope
