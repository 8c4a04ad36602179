#include "recorder/time/time_sampling.h"

#include <future>

#include "recorder/guard.h"
#include "recorder/host/own_thread.h"
#include "recorder/host/wakeups.h"
#include "recorder/time/new_threads.h"
#include "recorder/time/sampling_signal.h"
#include "recorder/time/time_sampler.h"

namespace pagescope::gc {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* kIsBusy = "time is being sampled in this process already";

std::atomic<const CaptureWriter*> sampled_into = nullptr;
std::atomic<bool> should_stop = false, counts_faults = false;
Wakeups sampler_wakeups, ticks, endings;

void wake_sampler() noexcept { sampler_wakeups.wake(); }

// A thread makes many faults as it begins, so it must wait for its alarms. CPU time needs no wait:
// what a thread has used so far is added to its first sample.
bool should_new_thread_wait() noexcept { return counts_faults && sampled_into && !should_stop; }

// The tick that is under way may have listed the threads too early.
void wait_until_found() noexcept {
  constexpr std::chrono::milliseconds kPatience{50};
  for (int round = 0; round < 2; ++round) {
    const uint32_t seen = ticks.count();
    wake_sampler();
    ticks.sleep(seen, kPatience);
  }
}

void forget_parents_sampler() {
  sampled_into = nullptr;
  TimeSampler::forget_parents();
}

// Returns false if its lifetime ran out.
bool sample_until_stopped(TimeSampler& sampler, const TimeSettings& settings) {
  const Clock::time_point start = Clock::now();
  for (uint32_t handled = sampler_wakeups.count() - 1;;) {
    const uint32_t seen = sampler_wakeups.count();
    if (should_stop) return true;
    if (settings.lifetime && Clock::now() - start > *settings.lifetime) return false;
    const std::chrono::microseconds rest = sampler.tick(std::exchange(handled, seen) != seen);
    if (counts_faults) ticks.wake();
    sampler_wakeups.sleep(seen, rest);
  }
}

// `begun` gets the reason if sampling cannot begin, and otherwise nothing.
void run(CaptureWriter& capture, const TimeSettings& settings, StackReader& reader,
         std::promise<std::string>& begun) noexcept {
  pthread_setname_np(pthread_self(), "pagescope-time");
  if (!reader.needs_hosts_descriptors()) leave_hosts_descriptors();
  bool has_begun = false;
  const auto tell = [&](const char* reason) {
    guarded(
        [&] {
          if (!has_begun) return begun.set_value(reason);
          capture.note("sampling stopped " + std::to_string(capture.elapsed_us() / 1000) +
                       " ms in, because " + reason);
        },
        [](const char* /*the capture has failed, and has said why*/) {});
  };
  guarded(
      [&] {
        const auto sampler = std::make_unique<TimeSampler>(capture, settings, reader);
        sampler->begin();
        begun.set_value({});
        has_begun = true;
        bool is_wanted = true;
        guarded([&] { is_wanted = sample_until_stopped(*sampler, settings); }, tell);
        is_wanted ? sampler->end() : capture.remove();
      },
      tell);
  reader.leave_thread();
}

}  // namespace

void require_no_time_sampling() {
  if (sampled_into) throw Error(kIsBusy);
}

void start_time_sampling(const std::shared_ptr<CaptureWriter>& capture,
                         const TimeSettings& settings, StackReader& reader) {
  if (const CaptureWriter* none = nullptr;
      !sampled_into.compare_exchange_strong(none, capture.get()))
    throw Error(kIsBusy);
  should_stop = false;
  counts_faults = settings.mode == TimeMode::faults;
  std::future<std::string> refusal;
  try {
    [[maybe_unused]] static const int is_prepared =
        pthread_atfork(nullptr, nullptr, forget_parents_sampler);
    watch_signals(wake_sampler);
    watch_new_threads({wake_sampler, should_new_thread_wait, wait_until_found});
    std::promise<std::string> begun;
    refusal = begun.get_future();
    start_own_thread([kept = capture, settings, &reader, begun = std::move(begun)]() mutable {
      run(*kept, settings, reader, begun);
      kept = nullptr;  // while its owner still has it: this thread cannot close the file
      sampled_into = nullptr;
      endings.wake();
    });
  } catch (...) {
    sampled_into = nullptr;
    throw;
  }
  if (const std::string reason = refusal.get(); !reason.empty()) {
    stop_time_sampling(capture.get());
    throw Error(reason);
  }
}

void stop_time_sampling(const CaptureWriter* capture, std::chrono::milliseconds patience) noexcept {
  const CaptureWriter* const running = sampled_into;
  if (!running || (capture && capture != running) || should_stop.exchange(true)) return;
  wake_sampler();
  const Clock::time_point deadline = Clock::now() + patience;
  for (uint32_t seen = endings.count(); sampled_into == running && Clock::now() < deadline;
       seen = endings.count())
    endings.sleep(seen, std::chrono::milliseconds(100));
}

}  // namespace pagescope::gc
