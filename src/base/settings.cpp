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

Error not_a_time_mode(std::string_view text) {
  return Error{quoted(text) + " is not a way to sample time; use cpu, wall or faults"};
}

std::optional<TimeMode> parse_time_mode(std::string_view text) {
  for (const TimeMode mode : {TimeMode::cpu, TimeMode::wall, TimeMode::faults})
    if (text == name_of(mode)) return mode;
  if (text == "1" || text == "true") return TimeMode::cpu;
  if (text == "0" || text == "false") return std::nullopt;
  throw not_a_time_mode(text);
}

uint64_t parse_interval(TimeMode mode, std::string_view text) {
  // The default count of faults is a prime, so that sampling seldom falls in step with a loop.
  constexpr uint64_t kUsualUs = 10'000, kLongestUs = 60'000'000, kUsualFaults = 31;
  if (text.empty()) return mode == TimeMode::faults ? kUsualFaults : kUsualUs;
  if (mode == TimeMode::faults) {
    uint32_t faults = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), faults);
    if (error != std::errc() || end != text.data() + text.size() || !faults)
      throw Error(quoted(text) + " is not an interval for faults; use 100 for one fault in 100");
    return faults;
  }
  const bool has_unit = std::isalpha(static_cast<unsigned char>(text.back()));
  const uint64_t microseconds = has_unit ? parse_duration(text).count() : 0;
  if (!microseconds || microseconds > kLongestUs)
    throw Error(quoted(text) + " is not an interval from 1ms to 60s; write one like 10ms");
  return microseconds;
}

}  // namespace

const char* name_of(TimeMode mode) {
  return mode == TimeMode::cpu ? "cpu" : mode == TimeMode::wall ? "wall" : "faults";
}

std::optional<TimeSettings> Settings::time_settings() const {
  if (!time) return std::nullopt;
  return TimeSettings{*time, parse_interval(*time, interval), max_size};
}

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
  else if (name == "time")
    time = parse_time_mode(trimmed(value));
  else if (name == "interval")
    interval = trimmed(value);
  else
    throw Error(quoted(name) +
                " is not a setting; use out, at, holders, sites, time, interval, budget, max_size "
                "or compaction");
}

TimeSettings parse_time_settings(std::string_view mode, std::string_view interval) {
  Settings settings;
  settings.set("time", mode);
  settings.set("interval", interval);
  if (!settings.time) throw not_a_time_mode(mode);
  return *settings.time_settings();
}

std::optional<Settings> settings_from_environment() {
  Settings settings;
  for (const std::string_view name : kSettingNames) {
    std::string variable = "PAGESCOPE_";
    for (const char letter : name) variable += static_cast<char>(std::toupper(letter));
    try {
      if (const char* value = getenv(variable.c_str()); value && *value) settings.set(name, value);
      settings.time_settings();
    } catch (const Error& failure) {
      throw Error(variable + ": " + failure.what());
    }
    if (settings.out.empty()) return std::nullopt;
  }
  return settings;
}

}  // namespace pagescope
