#include "julia/lifecycle.h"

#include <algorithm>
#include <cstdlib>

#include "julia/collector.h"
#include "julia/detour.h"
#include "recorder/session.h"

namespace pagescope::gc::julia {
namespace {

constexpr std::chrono::milliseconds kPatienceAtExit{1000};

std::atomic<bool> environment_was_read = false;

void finish_session() {
  const std::shared_ptr<Session> session = Session::current();
  if (!session) return;
  guarded(
      [&] {
        const Runtime& julia = attach();
        // After SIGTERM or Ctrl-C this runs wherever the signal struck, perhaps in the allocator.
        const bool is_safe = !load<int>(julia.symbol.exit_signal) && julia.call.current_task();
        if (!is_safe) return;
        if (session->settings.at.exit)
          take_snapshot({session->capture, "exit", session->wants_holders("exit"), Spelling::usual,
                         kPatienceAtExit});
        Session::stop();
      },
      [&](const char* reason) { session->fail(reason); });
}

// Hooked in C, since an `atexit` function would have to be compiled, and that can deadlock.
void (*julia_atexit_hook)(int status) = nullptr;
void atexit_hook(int status) {
  finish_session();
  julia_atexit_hook(status);
}

// Julia calls this once, when it is fully up and has run none of the program.
void (*julia_set_args)(int, char**) = nullptr;
void set_args(int argc, char** argv) {
  julia_set_args(argc, argv);
  enable_from_environment();
}

bool is_precompiling(int argc, char** argv) {
  return std::any_of(argv, argv + argc, [](std::string_view word) {
    return word.substr(0, 11) == "--output-ji" || word.substr(0, 10) == "--output-o";
  });
}

}  // namespace

void enable(const Settings& settings, bool from_environment) {
  const Runtime& julia = attach();
  static std::once_flag hooked;
  std::call_once(hooked,
                 [] { detour(exported("jl_atexit_hook"), atexit_hook, julia_atexit_hook); });
  sample_into(julia, Session::start(settings, runtime_name(), from_environment)->sites);
}

void enable_from_environment() noexcept {
  if (environment_was_read.exchange(true)) return;
  guarded(
      [] {
        if (const auto settings = settings_from_environment()) enable(*settings, true);
      },
      say_profiling_is_off);
}

void enable_when_julia_is_up(int argc, char** argv) {
  if (is_precompiling(argc, argv))
    environment_was_read = true;
  else if (getenv("PAGESCOPE_OUT"))
    detour(exported("jl_set_ARGS"), set_args, julia_set_args);
}

}  // namespace pagescope::gc::julia
