// Samples of time or of page faults. These chunks are in no snapshot.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "format/attribution.h"

namespace pagescope::format {

// How the notice starts, if sampling was asked for and could not begin.
constexpr const char* kNoTimeSamples = "there are no samples of time: ";

// What a thread was doing. A reader takes a number that it does not know for `running`.
enum class Activity : uint8_t {
  running = 0,
  waiting = 1,
  collector = 2,
  compiler = 3,
  global_lock = 4,
  profiler = 5,
};
constexpr uint32_t kActivities = 6;

// A thread that is not running yields one entry for several intervals, which begin at its time.
constexpr bool is_wait(Activity activity) {
  return activity == Activity::waiting || activity == Activity::global_lock;
}

struct TimeSample {
  uint64_t after_us = 0;  // since its chunk's start
  uint32_t thread = 0;    // its place in the chunk's list
  uint32_t stack = 0;     // of the chunk's generation; 0 if it could not be read
  uint32_t count = 0;     // how many intervals it stands for
  uint32_t activity = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.after_us);
    visit(2, self.thread);
    visit(3, self.stack);
    visit(4, self.count);
    visit(5, self.activity);
  }
};

struct SampledThread {
  uint32_t id = 0;  // the kernel's
  std::string name;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.id);
    visit(2, self.name);
  }
};

struct RssReading {
  uint64_t time_us = 0;
  uint64_t bytes = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.time_us);
    visit(2, self.bytes);
  }
};

struct TimeSamples {
  std::string mode;       // cpu, wall or faults
  uint64_t interval = 0;  // in microseconds, or in faults
  uint32_t generation = 0;
  uint64_t start_us = 0, end_us = 0;
  std::vector<SampledThread> threads{};
  std::vector<TimeSample> samples{};
  std::vector<RssReading> rss{};
  uint64_t lost = 0;  // intervals that no sample stands for

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.mode);
    visit(2, self.interval);
    visit(3, self.generation);
    visit(4, self.start_us);
    visit(5, self.end_us);
    visit(6, self.threads);
    visit(7, self.samples);
    visit(8, self.rss);
    visit(9, self.lost);
  }
};

// Each generation numbers its stacks anew, so that the recorder and the size cap can both forget
// old ones. They may follow their samples in the file.
struct TimeStacks {
  uint32_t generation = 0;
  Stacks stacks;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.generation);
    visit(2, self.stacks);
  }
};

}  // namespace pagescope::format
