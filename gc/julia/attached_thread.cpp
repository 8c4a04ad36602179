#include "julia/attached_thread.h"

#include <condition_variable>

#include "julia/adapter.h"
#include "julia/collector.h"
#include "julia/layout/library.h"
#include "julia/lifecycle.h"
#include "recorder/host/own_thread.h"
#include "recorder/session/attach.h"

namespace pagescope::gc::julia {
namespace {

struct Mailbox {
  std::mutex one_at_a_time, mutex;
  std::condition_variable changed;
  const char* const* words = nullptr;  // until they are answered
  int count = 0;
  bool has_thread = false;
};
Mailbox& mailbox = *new Mailbox;  // never destroyed: the thread waits on it until the very end

struct Calls {
  Calls() {
    bind_export(is_initialized, "jl_is_initialized");
    bind_export(adopt_thread, "jl_adopt_thread");
    bind_export(current_task, "jl_get_current_task");
    bind_export(enable_finalizers, "jl_gc_enable_finalizers");
    bind_export(let_others_collect, "jl_gc_safe_enter");
    bind_export(wait_for_collection, "jl_gc_safe_leave");
    const Library library(
        {"jl_gc_disable_counter", "jl_gc_running", "jl_gc_have_pending_finalizers"}, {});
    const auto counter = [&](const char* name) {
      return reinterpret_cast<std::atomic<uint32_t>*>(library.symbol({name}));
    };
    collector_is_off = counter("jl_gc_disable_counter");
    is_collecting = counter("jl_gc_running");
    has_pending_finalizers = counter("jl_gc_have_pending_finalizers");
  }

  std::atomic<uint32_t>*collector_is_off, *is_collecting, *has_pending_finalizers;
  int (*is_initialized)() = nullptr;
  void* (*adopt_thread)() = nullptr;
  Address (*current_task)() = nullptr;
  void (*enable_finalizers)(Address task, int on) = nullptr;
  int8_t (*let_others_collect)() = nullptr;
  void (*wait_for_collection)(int8_t state) = nullptr;
};

Adapter& prepare(const std::optional<Settings>& settings) {
  attach();
  if (settings) enable(*settings, false);
  return adapter();
}

// A safepoint is a fault, and Julia's own profiler expects each thread to answer SIGUSR2.
void take_julias_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGUSR2}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

// A program with one thread does not expect its finalizers to run beside it, so this thread never
// runs any. But being adopted takes a lock, whose release runs those that are pending.
void join_without_finalizers(const Calls& julia) {
  constexpr int kMostLooks = 1000;
  ++*julia.collector_is_off;
  for (int looks = 0; looks < kMostLooks && (*julia.is_collecting || *julia.has_pending_finalizers);
       ++looks)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  julia.adopt_thread();
  julia.enable_finalizers(julia.current_task(), 0);
  --*julia.collector_is_off;
}

[[noreturn]] void serve(const Calls& julia) {
  pthread_setname_np(pthread_self(), "pagescope");
  take_julias_signals();
  join_without_finalizers(julia);
  for (;;) {
    serve_attach(mailbox.words, mailbox.count, prepare);
    const int8_t state = julia.let_others_collect();
    {
      std::unique_lock lock(mailbox.mutex);
      mailbox.words = nullptr;
      mailbox.changed.notify_all();
      mailbox.changed.wait(lock, [] { return mailbox.words; });
    }
    julia.wait_for_collection(state);
  }
}

}  // namespace

void ask_attached_thread(const char* const* words, int count) noexcept {
  guarded(
      [&] {
        const std::lock_guard only_one(mailbox.one_at_a_time);
        static const Calls julia;
        if (!julia.is_initialized()) throw Error("Julia is still starting; try again");
        std::unique_lock lock(mailbox.mutex);
        mailbox.words = words;
        mailbox.count = count;
        if (!mailbox.has_thread) start_own_thread([] { serve(julia); });
        mailbox.has_thread = true;
        mailbox.changed.notify_all();
        mailbox.changed.wait(lock, [] { return !mailbox.words; });
      },
      [&](const char* reason) { tell_snap_of_failure(words[0], reason); });
}

}  // namespace pagescope::gc::julia
