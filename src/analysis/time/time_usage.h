// Where the time, or the page faults, went. Every figure is a number of samples.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/blame/usage.h"
#include "analysis/time/time_selection.h"

namespace pagescope {

struct TimeShare {
  uint64_t self = 0;   // with it innermost
  uint64_t total = 0;  // with it anywhere on the stack, however often
};

struct FunctionName {
  std::string name;
  std::string file;
  std::string library;  // of a function in C
};

struct FunctionTime : FunctionName, TimeShare {
  struct Line : TimeShare {
    uint32_t line = 0;
  };
  struct Neighbour : FunctionName {
    uint64_t samples = 0;
  };

  std::vector<Line> lines;
  std::vector<Neighbour> callers, callees;
};

// A line of the application. Its `self` includes the libraries that it calls.
struct LineTime : Site, TimeShare {};

struct ThreadTime : TimeThread {
  uint64_t samples = 0;
};

struct TimeLists {
  uint64_t samples = 0;
  std::vector<FunctionTime> functions;  // the most `self` first
  std::vector<LineTime> lines;
};

// The stretch in which RSS rose most steeply, and what ran in it.
struct RssRise : TimeLists {
  format::RssReading from, to;
};

struct TimeUsage : TimeUnit, TimeLists {
  uint64_t samples_of(Activity activity) const { return activities[static_cast<size_t>(activity)]; }

  TimeFocus focus;
  uint64_t start_us = 0, end_us = 0;  // within the focus
  uint64_t unreadable = 0;            // of `samples`
  uint64_t lost = 0;                  // besides `samples`, in any thread
  uint64_t idle_threads = 0;
  std::array<uint64_t, format::kActivities> activities{};
  std::vector<ThreadTime> threads;
  std::optional<RssRise> rise;
  size_t function_count = 0, line_count = 0, thread_count = 0;  // before `top` cut the lists
};

// `top` is the most rows that a list may have, or 0 for all. Throws Error if the focus names a
// function that was not sampled.
TimeUsage time_usage_of(const TimeSelection& selection, size_t top);

// Nothing if it never rose by much.
std::optional<std::pair<format::RssReading, format::RssReading>> steepest_rise(
    const std::vector<format::RssReading>& readings);

}  // namespace pagescope
