#pragma once

#include <fcntl.h>
#include <linux/close_range.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <thread>
#include <utility>

namespace pagescope::gc {

// Blocks every signal on this thread, for as long as it lives.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// The thread starts with every signal blocked, so that it takes none that is meant for the host.
template <class Work>
void start_own_thread(Work work) {
  const SignalsBlocked blocked;
  std::thread(std::move(work)).detach();
}

// A program such as a shell counts on the numbers of its descriptors. This gives the calling
// thread, and those that it starts, a table of their own.
inline void leave_hosts_descriptors() {
  if (syscall(SYS_close_range, 0, UINT_MAX, CLOSE_RANGE_UNSHARE) != 0) return;
  for (int number = STDIN_FILENO; number <= STDERR_FILENO; ++number) open("/dev/null", O_RDWR);
}

}  // namespace pagescope::gc
