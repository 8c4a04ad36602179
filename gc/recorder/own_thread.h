#pragma once

#include <pthread.h>

#include <csignal>
#include <thread>
#include <utility>

namespace pagescope::gc {

// The thread starts with every signal blocked, so that it takes none that is meant for the host.
template <class Work>
void start_own_thread(Work work) {
  struct Masked {
    sigset_t before;
    ~Masked() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  } masked{};
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &masked.before);
  std::thread(std::move(work)).detach();
}

}  // namespace pagescope::gc
