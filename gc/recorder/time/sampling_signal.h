// The signal that makes a thread take a sample of itself, and how it is kept from the program.
//
// It is SIGURG, which is ignored by default, so one that outlives our handler does no harm. If the
// program uses that, it is SIGRTMIN+11.
#pragma once

#include <csignal>
#include <cstdint>

namespace pagescope::gc {

using SignalHandler = void (*)(int, siginfo_t*, void*);

// What our timers carry, to tell their signals from the program's.
constexpr int kTimerMark = 0x70677363;
bool is_sampling_signal(const siginfo_t& info) noexcept;

// From now on, `wake` is called when the program wants our signal for itself. It must be safe in a
// signal handler.
void watch_signals(void (*wake)() noexcept);
// Whether a thread with this mask, as /proc shows it, is in our handler.
bool is_mask_of_handler(uint64_t mask);

// The rest is for one thread at a time. Returns the signal, and throws if the program uses both.
int claim_sampling_signal(SignalHandler handler);
// If it is no longer ours to keep, stop all that raises it, release it, and claim another.
bool may_keep_sampling_signal() noexcept;
void release_sampling_signal() noexcept;

}  // namespace pagescope::gc
