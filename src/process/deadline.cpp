#include "process/deadline.h"

#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "base/error.h"
#include "base/quantities.h"

namespace pagescope {
namespace {

constexpr std::chrono::milliseconds kMoment{10};

volatile std::sig_atomic_t interrupted = 0;

void note_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = [](int) { interrupted = 1; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

Deadline::Deadline(const std::string& timeout, std::chrono::microseconds planned)
    : timeout_(timeout),
      end_(std::chrono::steady_clock::now() + planned + parse_duration(timeout)) {
  note_interruptions();
}

void Deadline::wait_a_moment(pid_t pid, std::string_view obstacle) const {
  if (interrupted) throw Interrupted(fmt::format("interrupted; process {} goes on", pid));
  if (std::chrono::steady_clock::now() > end_)
    throw TimedOut(
        fmt::format("process {} took no snapshot within {}: {}", pid, timeout_, obstacle));
  std::this_thread::sleep_for(kMoment);
}

}  // namespace pagescope
