// Wakes a thread of ours. It is a futex, so that a signal handler may use it.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <climits>
#include <ctime>

namespace pagescope::gc {

class Wakeups {
 public:
  uint32_t count() const noexcept { return count_; }

  void wake() noexcept {
    const int host_errno = errno;
    ++count_;
    syscall(SYS_futex, &count_, FUTEX_WAKE_PRIVATE, INT_MAX);
    errno = host_errno;
  }

  // Returns at once if it was woken since count() was `seen`.
  void sleep(uint32_t seen, std::chrono::microseconds at_most) noexcept {
    const timespec timeout{at_most.count() / 1'000'000, at_most.count() % 1'000'000 * 1000};
    syscall(SYS_futex, &count_, FUTEX_WAIT_PRIVATE, seen, &timeout);
  }

 private:
  std::atomic<uint32_t> count_ = 0;
};

inline Wakeups watcher_wakeups;

}  // namespace pagescope::gc
