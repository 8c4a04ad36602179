#include "recorder/time/sampling_signal.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <utility>

#include "recorder/guard.h"
#include "recorder/host/import_patch.h"

namespace pagescope::gc {
namespace {

constexpr int kAboveFirstRealTime = 11;

std::atomic<int> claimed = 0, wanted_by_program = 0;
std::atomic<pid_t> claimed_in = 0;  // a child has the handler, but no sampler
SignalHandler our_handler = nullptr;
void (*wake_sampler)() noexcept = nullptr;

int on_sigaction(int signal, const struct sigaction* action, struct sigaction* before);

bool has_our_handler(int signal) {
  struct sigaction action {};
  real<on_sigaction>(signal, nullptr, &action);
  return our_handler && action.sa_sigaction == our_handler;
}

// Ignoring it first discards any that is pending.
void remove_handler(int signal) {
  if (!has_our_handler(signal)) return;
  struct sigaction action {};
  for (const auto handler : {SIG_IGN, SIG_DFL}) {
    action.sa_handler = handler;
    real<on_sigaction>(signal, &action, nullptr);
  }
}

// Gives up our signal before the program sets a handler for it, so that the program's handler gets
// none of our signals, and replaces only the default.
void give_way(int signal) {
  constexpr int kMostLooks = 2000, kLookUs = 500;
  if (!signal || signal != claimed) return;
  const int host_errno = errno;
  if (claimed_in == getpid()) {
    wanted_by_program = signal;
    wake_sampler();
    for (int looks = 0; claimed == signal && looks < kMostLooks; ++looks) usleep(kLookUs);
  } else {
    remove_handler(signal);
  }
  errno = host_errno;
}

// Programs often reset every signal to its default, which does not mean that they want ours.
// may_keep_sampling_signal() notices that our handler has gone.
bool is_handler(sighandler_t handler) { return handler != SIG_DFL && handler != SIG_IGN; }

int on_sigaction(int signal, const struct sigaction* action, struct sigaction* before) {
  if (action && (is_handler(action->sa_handler) || signal != SIGURG)) give_way(signal);
  const int result = real<on_sigaction>(signal, action, before);
  if (result == 0 && before && our_handler && before->sa_sigaction == our_handler) *before = {};
  return result;
}

template <int kNumber>
sighandler_t on_signal(int signal, sighandler_t handler) {
  if (is_handler(handler) || signal != SIGURG) give_way(signal);
  const sighandler_t before = real<on_signal<kNumber>>(signal, handler);
  return reinterpret_cast<void*>(before) == reinterpret_cast<void*>(our_handler) ? SIG_DFL : before;
}

// A thread that blocks every signal, and then waits for any, must not be given ours.
int on_sigtimedwait(const sigset_t* set, siginfo_t* info, const timespec* timeout) {
  siginfo_t own{};
  if (!info) info = &own;
  for (;;) {
    const int signal = real<on_sigtimedwait>(set, info, timeout);
    if (signal < 0 || signal != claimed || !is_sampling_signal(*info)) return signal;
  }
}

int on_sigwaitinfo(const sigset_t* set, siginfo_t* info) {
  return on_sigtimedwait(set, info, nullptr);
}

int on_sigwait(const sigset_t* set, int* signal) {
  const int found = static_cast<int>(TEMP_FAILURE_RETRY(on_sigwaitinfo(set, nullptr)));
  if (found < 0) return errno;
  *signal = found;
  return 0;
}

}  // namespace

bool is_sampling_signal(const siginfo_t& info) noexcept {
  return info.si_code == SI_TIMER ? info.si_value.sival_int == kTimerMark : info.si_code == POLL_IN;
}

void watch_signals(void (*wake)() noexcept) {
  if (std::exchange(wake_sampler, wake)) return;
  redirect_calls({hook<on_sigaction>("sigaction"), hook<on_signal<0>>("signal"),
                  hook<on_signal<1>>("__sysv_signal"), hook<on_sigtimedwait>("sigtimedwait"),
                  hook<on_sigwaitinfo>("sigwaitinfo"), hook<on_sigwait>("sigwait")});
}

// Our handler blocks every standard signal but two faults and the two that cannot be blocked.
bool is_mask_of_handler(uint64_t mask) {
  constexpr uint64_t kStandardSignals = (uint64_t{1} << 31) - 1;
  for (const int open : {SIGSEGV, SIGBUS, SIGKILL, SIGSTOP}) mask ^= uint64_t{1} << (open - 1);
  return (mask & kStandardSignals) == kStandardSignals;
}

int claim_sampling_signal(SignalHandler handler) {
  our_handler = handler;
  for (const int signal : {SIGURG, SIGRTMIN + kAboveFirstRealTime}) {
    struct sigaction action {};
    real<on_sigaction>(signal, nullptr, &action);
    const bool is_free = action.sa_handler == SIG_DFL || action.sa_sigaction == handler;
    if (!is_free || signal == wanted_by_program) continue;
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
    // No handler of the program's may jump out of ours, but a runtime may count on its own faults.
    sigfillset(&action.sa_mask);
    for (const int fault : {SIGSEGV, SIGBUS}) sigdelset(&action.sa_mask, fault);
    real<on_sigaction>(signal, &action, nullptr);
    claimed_in = getpid();
    return claimed = signal;
  }
  throw Error("the program uses both SIGURG and SIGRTMIN+11, and sampling needs one of them");
}

bool may_keep_sampling_signal() noexcept {
  return wanted_by_program != claimed && has_our_handler(claimed);
}

void release_sampling_signal() noexcept {
  if (claimed) remove_handler(claimed);
  claimed = 0;
}

}  // namespace pagescope::gc
