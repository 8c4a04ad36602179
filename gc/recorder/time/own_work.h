// Marks a thread of the program's while it takes a snapshot, so that its samples say so.
#pragma once

#include <unistd.h>

#include <atomic>

namespace pagescope::gc {

class OwnWork {
 public:
  OwnWork() : is_outermost_(thread_.exchange(self_) != self_) {}
  OwnWork(const OwnWork&) = delete;
  ~OwnWork() {
    if (pid_t self = self_; is_outermost_) thread_.compare_exchange_strong(self, 0);
  }

  static bool is_done_by(pid_t thread) noexcept { return thread_ == thread; }

 private:
  static inline std::atomic<pid_t> thread_ = 0;
  const pid_t self_ = gettid();
  const bool is_outermost_;
};

}  // namespace pagescope::gc
