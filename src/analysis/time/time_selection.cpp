#include "analysis/time/time_selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"

namespace pagescope {
namespace {

struct ActivityWords {
  const char *name, *call;
};

// In the order of the enum. The first two are calls only where the stack is unknown.
constexpr std::array<ActivityWords, format::kActivities> kWords{
    {{"running", "(unreadable)"},
     {"waiting", "(unreadable)"},
     {"collector", "(collector)"},
     {"compiler", "(compiler)"},
     {"global_lock", "(waiting for the global lock)"},
     {"profiler", "(pagescope)"}}};

bool is_labelled(Activity activity) {
  return activity != Activity::running && activity != Activity::waiting;
}

Error no_such_thread(const TimeProfile& profile, const std::string& wanted) {
  constexpr size_t kMostNames = 8;
  std::set<std::string> names;
  for (const TimeThread& thread : profile.threads)
    if (names.size() < kMostNames) names.insert(fmt::format("{} ({})", thread.name, thread.id));
  return Error{fmt::format("no sampled thread has the name or id '{}'; try one of these: {}",
                           wanted, fmt::join(names, ", "))};
}

std::vector<bool> threads_in_users_code(const TimeProfile& profile) {
  std::vector<bool> has_users_code;
  has_users_code.reserve(profile.calls.stacks.size());
  for (const format::Stack& stack : profile.calls.stacks)
    has_users_code.push_back(
        std::any_of(stack.frames.begin(), stack.frames.end(),
                    [&](uint32_t frame) { return profile.calls.frames[frame].is_user_code; }));
  std::vector<bool> threads(profile.threads.size());
  for (const TimeSample& sample : profile.samples)
    if (has_users_code[sample.stack]) threads[sample.thread] = true;
  // Without debug information, nothing shows which code is the user's.
  if (std::count(threads.begin(), threads.end(), true) == 0) threads.flip();
  return threads;
}

}  // namespace

const char* name_of(Activity activity) { return kWords[static_cast<size_t>(activity)].name; }

TimeSample cut_to(TimeSample sample, uint64_t interval, uint64_t from_us, uint64_t to_us) {
  if (!is_wait(sample.activity)) {
    if (sample.time_us < from_us || sample.time_us >= to_us) sample.count = 0;
    return sample;
  }
  const auto intervals_before = [&](uint64_t time_us) {
    if (time_us <= sample.time_us) return uint64_t{0};
    return std::min<uint64_t>(sample.count, (time_us - sample.time_us - 1) / interval + 1);
  };
  const uint64_t skipped = intervals_before(from_us);
  sample.count = std::max(intervals_before(to_us), skipped) - skipped;
  sample.time_us += skipped * interval;
  return sample;
}

TimeSelection::TimeSelection(const TimeProfile& all, TimeFocus wanted)
    : profile(all), focus(std::move(wanted)) {
  if (focus.thread.empty()) {
    for (const bool is_users : threads_in_users_code(profile))
      threads_.push_back(is_users ? Share::all : Share::running);
    return;
  }
  for (const TimeThread& thread : profile.threads) {
    const bool is_wanted = thread.name == focus.thread || std::to_string(thread.id) == focus.thread;
    threads_.push_back(is_wanted ? Share::all : Share::none);
  }
  if (!std::count(threads_.begin(), threads_.end(), Share::all))
    throw no_such_thread(profile, focus.thread);
}

void TimeSelection::for_each(const std::function<void(const TimeSample&)>& visit) const {
  for (const TimeSample& whole : profile.samples) {
    const Share share = threads_[whole.thread];
    if (share == Share::none || (share == Share::running && is_wait(whole.activity))) continue;
    const TimeSample sample = cut_to(whole, profile.interval, focus.from_us, focus.to_us);
    if (sample.count) visit(sample);
  }
}

StackCounts TimeSelection::counts() const {
  StackCounts counts;
  for_each([&](const TimeSample& sample) {
    counts[{sample.stack, sample.activity}] += sample.count;
  });
  return counts;
}

TimeSelection TimeSelection::within(uint64_t from_us, uint64_t to_us) const {
  TimeSelection part = *this;
  part.focus.from_us = std::max(focus.from_us, from_us);
  part.focus.to_us = std::min(focus.to_us, to_us);
  return part;
}

uint64_t TimeSelection::idle_threads() const {
  return profile.mode == "wall" ? std::count(threads_.begin(), threads_.end(), Share::running) : 0;
}

SampledCalls::SampledCalls(const TimeProfile& profile)
    : frames(profile.calls.frames), stacks_(profile.calls.stacks), first_label_(frames.size()) {
  for (format::Frame& frame : frames)
    if (frame.function.empty())
      frame.function = frame.library.empty() ? "(unnamed)" : "(in " + frame.library + ')';
  for (const ActivityWords& words : kWords) frames.push_back({words.call, "", 0, false});
}

bool SampledCalls::is_unreadable(uint32_t stack, Activity activity) const {
  return stacks_[stack].frames.empty() && !is_labelled(activity);
}

std::vector<uint32_t> SampledCalls::of(uint32_t stack, Activity activity) const {
  std::vector<uint32_t> calls = stacks_[stack].frames;
  if (calls.empty() || is_labelled(activity))
    calls.insert(calls.begin(), first_label_ + static_cast<uint32_t>(activity));
  return calls;
}

std::vector<StackFrame> SampledCalls::frames_of(uint32_t stack, Activity activity) const {
  std::vector<StackFrame> named;
  for (const uint32_t index : of(stack, activity))
    named.push_back({frames[index].function, frames[index].file, frames[index].line});
  std::reverse(named.begin(), named.end());
  return named;
}

}  // namespace pagescope
