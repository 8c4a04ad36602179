// Wakes the watcher's thread. It is a futex, so that a signal handler may ring it.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <ctime>

namespace pagescope::gc {

inline std::atomic<uint32_t> doorbell_rings = 0;

inline void ring_doorbell() noexcept {
  ++doorbell_rings;
  syscall(SYS_futex, &doorbell_rings, FUTEX_WAKE_PRIVATE, INT_MAX);
}

// Returns at once if it has rung since `doorbell_rings` was `rings`.
inline void wait_for_doorbell(uint32_t rings, std::chrono::microseconds at_most) {
  const timespec timeout{at_most.count() / 1'000'000, at_most.count() % 1'000'000 * 1000};
  syscall(SYS_futex, &doorbell_rings, FUTEX_WAIT_PRIVATE, rings, &timeout);
}

}  // namespace pagescope::gc
