#include "ruby/time/fault_guard.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>

#include "recorder/guard.h"

namespace pagescope::gc::ruby {
namespace {

struct Landing {
  std::atomic<pid_t> thread = 0;
  sigjmp_buf* place = nullptr;
};
std::array<Landing, 64> landings;
struct sigaction rubys_action {};

void on_fault(int signal, siginfo_t* info, void* context) {
  const pid_t self = gettid();
  for (const Landing& landing : landings)
    if (landing.thread == self) siglongjmp(*landing.place, 1);
  rubys_action.sa_sigaction(signal, info, context);
}

}  // namespace

void prepare_fault_guard() {
  for (Landing& landing : landings) landing.thread = 0;  // a parent's threads may have had some
  if (rubys_action.sa_sigaction) return;
  struct sigaction action {};
  sigaction(SIGSEGV, nullptr, &action);
  if (!(action.sa_flags & SA_SIGINFO)) throw Error("Ruby's handler of SIGSEGV has been replaced");
  rubys_action = action;
  action.sa_sigaction = on_fault;
  sigaction(SIGSEGV, &action, nullptr);
}

bool run_guarded(pid_t self, void (*work)(void*) noexcept, void* argument) noexcept {
  for (Landing& landing : landings) {
    if (pid_t none = 0; !landing.thread.compare_exchange_strong(none, self)) continue;
    sigjmp_buf place;
    landing.place = &place;
    if (sigsetjmp(place, 1)) {
      landing.thread = 0;
      return false;
    }
    work(argument);
    landing.thread = 0;
    return true;
  }
  return false;
}

}  // namespace pagescope::gc::ruby
