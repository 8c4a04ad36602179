// What to record and when: the same for the environment, `pagescope run` and each language's API.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pagescope {

struct RssLevel {
  uint64_t bytes = 0;
  double share_of_limit = 0;  // in place of `bytes`
};

struct Triggers {
  // Whether any of them fires at the program's own collections, and whether any fires between them.
  bool follow_collections() const { return gc || peak; }
  bool need_a_safepoint() const { return signal || every || !rss.empty(); }

  bool exit = false;
  bool peak = false;
  bool gc = false;
  bool signal = false;
  std::optional<std::chrono::microseconds> every;
  std::vector<RssLevel> rss;
};

enum class TimeMode : uint8_t { cpu, wall, faults };
const char* name_of(TimeMode mode);

struct TimeSettings {
  TimeMode mode;
  uint64_t interval;  // in microseconds, or in faults
  uint64_t max_size;  // of the capture
  std::optional<std::chrono::microseconds> lifetime{};
};

// Each also has a variable, such as PAGESCOPE_MAX_SIZE.
constexpr std::array<std::string_view, 9> kSettingNames{
    "out", "at", "holders", "sites", "budget", "max_size", "compaction", "time", "interval"};

struct Settings {
  Settings() { at.exit = at.peak = true; }

  // `name` is one of kSettingNames. Throws an Error that shows the right spelling.
  void set(std::string_view name, std::string_view value);
  // Nothing if time is not to be sampled. Throws an Error if the interval does not suit the mode.
  std::optional<TimeSettings> time_settings() const;
  // Whether the capture lists each of the program's collections.
  bool wants_collections() const { return at.gc || time; }

  std::string out;  // may hold %p and %h
  Triggers at;
  std::optional<bool> holders;     // by default at every trigger but `gc`
  bool sites_near_limit = true;    // sample sites near a memory limit, unless `sites` was set
  uint64_t sites = 0;              // sample about one allocation in this many; 0 for none
  double budget = 0.02;            // the share of the time that snapshots at `gc` may take
  uint64_t max_size = 256U << 20;  // of the capture
  bool compaction = false;         // forecast it at forced snapshots, where the runtime can compact
  std::optional<TimeMode> time;
  std::string interval;  // as it was typed; empty for the mode's default
};

// Parses the values of `time` and `interval`. Throws an Error if either is bad, or `time` is off.
TimeSettings parse_time_settings(std::string_view mode, std::string_view interval);

// Nothing unless PAGESCOPE_OUT is set.
std::optional<Settings> settings_from_environment();

}  // namespace pagescope
