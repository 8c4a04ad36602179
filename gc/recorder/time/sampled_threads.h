// The program's threads: which there are, what signals each, and how many samples each is due.
#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/settings.h"
#include "recorder/sampling/stack_store.h"
#include "recorder/time/alarms.h"
#include "recorder/time/stack_reader.h"

namespace pagescope::gc {

// What a thread's handler shares with the sampler. A signal may come late, or stand for several, so
// a sample's weight comes from the thread's own counter.
struct ThreadTally {
  // Returns how many of the first `due` samples had not been taken yet.
  uint64_t take_up_to(uint64_t due) noexcept {
    uint64_t before = taken;
    while (before < due && !taken.compare_exchange_weak(before, due)) {
    }
    return due - std::min(due, before);
  }

  std::atomic<pid_t> thread = 0;
  std::atomic<uint64_t> origin = 0;  // its CPU time or its faults, where its first interval began
  std::atomic<uint64_t> taken = 0;
  std::atomic<uint64_t> times_seen_running = 0;
};

struct SampledThread {
  bool is_profilers() const { return name.rfind("pagescope", 0) == 0; }

  pid_t id = 0;
  std::string name;
  ThreadTally* tally = nullptr;  // null if there are too many threads
  uint64_t cpu = 0;              // when it was last looked at
  unsigned looks = 0;
  bool was_blocking = false;  // our signal, at the last look
  std::optional<CpuAlarm> cpu_alarm;
  std::optional<FaultAlarm> minor_alarm, major_alarm;

  // Where it waits, which holds until it next runs.
  struct Wait {
    uint64_t cpu;
    uint32_t generation;
    StackId stack;
    Activity activity;
  };
  std::optional<Wait> wait;
};

class SampledThreads {
 public:
  explicit SampledThreads(const TimeSettings& settings) : settings_(settings) {}

  // For the handler: the weight of the sample that this signal asks for, or 0.
  uint64_t weigh(pid_t thread, const siginfo_t& info, const ucontext_t& context) noexcept;

  // The rest is for the sampler's thread.
  // Sets the threads' alarms to raise this signal. 0 stops all alarms.
  void use_signal(int signal);
  // Adds the threads that have started since the last call, and sets their alarms.
  void find_new();
  // Notices new names, and threads that block the signal. Those cannot be read, so `unreadable`
  // gets their samples. Unless `looks_at_all`, it skips older threads that have an alarm.
  void look(bool looks_at_all,
            const std::function<void(const SampledThread&, uint64_t)>& unreadable);
  void forget_ended();
  // The samples that were due since the last call, and that no thread will take.
  uint64_t count_lost(bool is_last);

  std::map<pid_t, SampledThread> all;

 private:
  static constexpr size_t kMostThreads = 8192;

  uint64_t counter_of(const SampledThread& thread) const;
  uint64_t unit() const;
  uint64_t due_of(const SampledThread& thread) const;
  void add(pid_t id);
  void arm(SampledThread& thread) const;
  static void disarm(SampledThread& thread);

  const TimeSettings settings_;
  int signal_ = 0;
  bool has_begun_ = false;
  uint64_t random_ = 0;
  std::array<ThreadTally, kMostThreads> tallies_;
  std::atomic<size_t> tallies_used_ = 0;
  uint64_t not_sampled_ns_ = 0;  // CPU time from before sampling began, and of our own threads
  uint64_t taken_by_ended_ = 0, lost_ = 0, lost_told_ = 0;  // in samples
};

}  // namespace pagescope::gc
