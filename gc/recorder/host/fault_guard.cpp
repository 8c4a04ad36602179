#include "recorder/host/fault_guard.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csetjmp>
#include <utility>

#include "recorder/guard.h"

namespace pagescope::gc {
namespace {

struct Landing {
  std::atomic<pid_t> thread = 0;
  sigjmp_buf* place = nullptr;
};
std::array<Landing, 64> landings;
struct sigaction runtimes_action {};

// Neither is inlined, so that their variables stay out of the frame that a fault jumps to.
[[gnu::noinline]] Landing* landing_of(pid_t thread) {
  for (Landing& landing : landings)
    if (landing.thread == thread) return &landing;
  return nullptr;
}

[[gnu::noinline]] Landing* take_landing(pid_t thread) {
  for (Landing& landing : landings)
    if (pid_t none = 0; landing.thread.compare_exchange_strong(none, thread)) return &landing;
  return nullptr;
}

void on_fault(int signal, siginfo_t* info, void* context) {
  if (const Landing* landing = landing_of(gettid())) siglongjmp(*landing->place, 1);
  runtimes_action.sa_sigaction(signal, info, context);
}

}  // namespace

FaultGuard::FaultGuard() {
  struct sigaction action {};
  sigaction(SIGSEGV, nullptr, &action);
  if (!(action.sa_flags & SA_SIGINFO))
    throw Error("the runtime's handler of SIGSEGV has been replaced");
  // It is ours already in a child that was forked while a guard was up.
  if (action.sa_sigaction != on_fault) runtimes_action = action;
  action.sa_sigaction = on_fault;
  sigaction(SIGSEGV, &action, nullptr);
}

FaultGuard::~FaultGuard() {
  struct sigaction latest {};
  sigaction(SIGSEGV, &runtimes_action, &latest);
  if (latest.sa_sigaction != on_fault) sigaction(SIGSEGV, &latest, nullptr);  // the program's own
}

void FaultGuard::forget_threads() noexcept {
  for (Landing& landing : landings) landing.thread = 0;
}

bool FaultGuard::is_guarding(pid_t thread) noexcept { return landing_of(thread); }

bool FaultGuard::run(pid_t self, void (*work)(void*) noexcept, void* argument) noexcept {
  Landing* const outer = landing_of(self);
  Landing* const landing = outer ? outer : take_landing(self);
  if (!landing) return false;
  sigjmp_buf place;
  sigjmp_buf* const outer_place = std::exchange(landing->place, &place);
  const auto leave = [&](bool has_finished) {
    landing->place = outer_place;
    if (!outer) landing->thread = 0;
    return has_finished;
  };
  if (sigsetjmp(place, 1)) return leave(false);
  work(argument);
  return leave(true);
}

}  // namespace pagescope::gc
