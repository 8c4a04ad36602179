#pragma once

#include <pthread.h>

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

}  // namespace pagescope::gc
