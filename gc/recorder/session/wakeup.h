// Wakes the watcher's thread. It is a futex, so that a signal handler may use it.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <ctime>

namespace pagescope::gc {

inline std::atomic<uint32_t> wakeups = 0;

inline void wake_watcher() noexcept {
  ++wakeups;
  syscall(SYS_futex, &wakeups, FUTEX_WAKE_PRIVATE, INT_MAX);
}

// Returns at once if it was woken since `wakeups` was `seen`.
inline void sleep_until_woken(uint32_t seen, std::chrono::microseconds at_most) {
  const timespec timeout{at_most.count() / 1'000'000, at_most.count() % 1'000'000 * 1000};
  syscall(SYS_futex, &wakeups, FUTEX_WAIT_PRIVATE, seen, &timeout);
}

}  // namespace pagescope::gc
