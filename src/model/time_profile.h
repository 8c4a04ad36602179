// The samples of time, or of page faults, of one capture or several.
#pragma once

#include <string>
#include <vector>

#include "format/time.h"
#include "model/snapshot.h"

namespace pagescope {

using format::Activity;

struct TimeSample {
  uint64_t time_us = 0;
  uint32_t thread = 0;  // its place in the list
  uint32_t stack = 0;   // one with no frames could not be read
  uint32_t count = 0;
  Activity activity = Activity::running;
};

struct TimeThread {
  uint64_t pid = 0;
  uint32_t id = 0;
  std::string name;  // its latest
};

// What was sampled, and how often.
struct TimeUnit {
  bool counts_faults() const { return mode == "faults"; }

  std::string mode;
  uint64_t interval = 0;  // in microseconds, or in faults
  bool has_collector = false;
};

struct TimeProfile : TimeUnit {
  struct Loss {
    uint64_t time_us = 0, count = 0;
  };

  uint64_t start_us = UINT64_MAX, end_us = 0;
  size_t captures = 0;  // if several, each has its own clock, and there are no readings of RSS
  Samples calls;        // only its frames and stacks
  std::vector<TimeThread> threads;
  std::vector<TimeSample> samples;
  std::vector<format::RssReading> rss;
  std::vector<Loss> losses;
  std::vector<std::string> warnings;
  std::optional<std::string> damage;  // it is among the warnings too
};

}  // namespace pagescope
