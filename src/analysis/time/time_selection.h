// Which samples of time a view covers, and the calls that each stands for.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analysis/blame/stacks.h"
#include "model/time_profile.h"

namespace pagescope {

struct TimeFocus {
  bool is_set() const {
    return !thread.empty() || !function.empty() || from_us || to_us != UINT64_MAX;
  }

  std::string thread;  // an id, or a name that several may have; empty for all
  uint64_t from_us = 0, to_us = UINT64_MAX;  // the second is just past the range
  std::string function{};                    // only this one's row is wanted
};

// In samples.
using StackCounts = std::map<std::pair<uint32_t, Activity>, uint64_t>;

// A runtime keeps many threads that only wait. So unless one is asked for, a thread that was never
// seen in the user's code counts only while it runs.
class TimeSelection {
 public:
  // Throws Error if there is no such thread.
  TimeSelection(const TimeProfile& all, TimeFocus wanted);

  // A wait that reaches out of the range is cut to it.
  void for_each(const std::function<void(const TimeSample&)>& visit) const;
  StackCounts counts() const;
  // The same threads, in a part of the range.
  TimeSelection within(uint64_t from_us, uint64_t to_us) const;

  // Those whose waits are left out.
  uint64_t idle_threads() const;

  const TimeProfile& profile;
  TimeFocus focus;

 private:
  enum class Share : uint8_t { none, running, all };

  std::vector<Share> threads_;
};

// The part of a sample that lies in a range. Its count may be 0.
TimeSample cut_to(TimeSample sample, uint64_t interval, uint64_t from_us, uint64_t to_us);

// As scripts see it.
const char* name_of(Activity activity);

// The calls of a sample, innermost first. Each has a name. Work such as the collector's comes
// first, as a call of its own, and a stack that could not be read is one call.
class SampledCalls {
 public:
  explicit SampledCalls(const TimeProfile& profile);

  std::vector<uint32_t> of(uint32_t stack, Activity activity) const;
  // The same, outermost first.
  std::vector<StackFrame> frames_of(uint32_t stack, Activity activity) const;
  bool is_unreadable(uint32_t stack, Activity activity) const;

  std::vector<format::Frame> frames;

 private:
  const std::vector<format::Stack>& stacks_;
  uint32_t first_label_;
};

}  // namespace pagescope
