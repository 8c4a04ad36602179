#include "recorder/session/signal_listener.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include <csignal>

#include "format/message.h"
#include "recorder/guard.h"
#include "recorder/host/wakeups.h"

namespace pagescope::gc {
namespace {

// Julia, CRuby and HotSpot use SIGUSR1, SIGUSR2 and the top real-time signals, but not this one.
constexpr int kAboveFirstRealTime = 9;

std::atomic<uint64_t> signals = 0;

void on_signal(int /*signal*/) {
  ++signals;
  watcher_wakeups.wake();
}

}  // namespace

// The handler is never removed, so a signal that arrives just after profiling ends kills nothing.
SignalListener::SignalListener(std::string capture, bool takes_signal) : signals_before_(signals) {
  status.capture = std::move(capture);
  if (!takes_signal) return;
  status.signal = SIGRTMIN + kAboveFirstRealTime;
  struct sigaction action {};
  sigaction(static_cast<int>(status.signal), nullptr, &action);
  if (action.sa_handler != SIG_DFL && action.sa_handler != on_signal)
    throw Error("the program uses SIGRTMIN+9 itself; use every= or rss= in place of signal");
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  sigaction(static_cast<int>(status.signal), &action, nullptr);
}

void SignalListener::listen_on_this_thread() {
  sigset_t ours;
  sigemptyset(&ours);
  if (status.signal) sigaddset(&ours, static_cast<int>(status.signal));
  pthread_sigmask(SIG_UNBLOCK, &ours, nullptr);
  status.thread = gettid();
  page_ = Descriptor(memfd_create(format::kListenerName, MFD_CLOEXEC));
  if (!page_ && status.signal) throw system_failure("cannot listen for `pagescope snap`");
  if (!status.signal && write_all(page_.get(), std::string(format::kListenerBytes, '\0'))) close();
  publish();
}

bool SignalListener::was_signalled() {
  uint64_t requests = status.signal ? signals - signals_before_ : status.requests;
  if (struct stat file{}; !status.signal && page_.is_intact() && fstat(page_.get(), &file) == 0)
    requests = file.st_size - format::kListenerBytes;
  return std::exchange(status.requests, requests) != requests;
}

void SignalListener::publish() const {
  if (!page_.is_intact() || lseek(page_.get(), 0, SEEK_SET) != 0) return;
  write_all(page_.get(),
            format::encode_chunk(format::ChunkKind::listener, 0, format::encode(status)));
}

}  // namespace pagescope::gc
