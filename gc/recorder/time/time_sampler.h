// One run of sampling time or page faults.
//
// A thread that runs samples itself, in a signal handler. One that waits is never signalled: the
// sampler's thread reads its stack from outside.
#pragma once

#include <memory>

#include "recorder/host/rss_gauge.h"
#include "recorder/memory/own_heap.h"
#include "recorder/time/sample_batch.h"
#include "recorder/time/sampled_threads.h"
#include "recorder/time/stack_namer.h"

namespace pagescope::gc {

// One at a time, and only on a thread of our own. Everything throws Error.
class TimeSampler {
 public:
  TimeSampler(CaptureWriter& capture, const TimeSettings& settings, StackReader& reader);
  TimeSampler(const TimeSampler&) = delete;
  // No handler runs once it has returned, and every stack has been written.
  ~TimeSampler();

  void begin();
  // Call it after at most the time that it last returned, and whenever the program starts a thread.
  std::chrono::microseconds tick(bool was_woken);
  // Writes the last samples.
  void end();

  // In a forked child, which has the handler but none of the threads.
  static void forget_parents() noexcept;

 private:
  static constexpr size_t kReadings = 64;

  static void on_signal(int signal, siginfo_t* info, void* context);
  void sample_self(const siginfo_t& info, ucontext_t& context) noexcept;
  StackReading& begin_reading(size_t index, pid_t thread, const Registers& registers,
                              Generation& generation) noexcept;

  void claim_signal();
  void stop_signals() noexcept;
  void sample_wall(uint64_t now_us);
  std::optional<SampledThread::Wait> read_wait(pid_t thread, uint64_t cpu);
  void add(RawSample sample);
  void look_at_threads(bool all);
  void write_batch(bool is_last);
  void begin_generation();

  CaptureWriter& capture_;
  const TimeSettings settings_;
  StackReader& reader_;
  CodeFiles files_;
  SampledThreads threads_;
  SampleBatch batch_;
  RssGauge rss_;
  std::shared_ptr<Generation> generation_ = std::make_shared<Generation>();
  uint64_t next_wall_us_ = 0, next_look_us_ = 0, next_write_us_ = 0;

  // Handlers use these too. The last reading is the sampler's own.
  std::atomic<Generation*> filling_ = generation_.get();
  Reservation readings_{(kReadings + 1) * sizeof(StackReading)};
  std::array<std::atomic<bool>, kReadings> is_reading_{};
  std::atomic<uint64_t> lost_ = 0;

  StackNamer namer_{capture_, reader_, files_, generation_};
};

}  // namespace pagescope::gc
