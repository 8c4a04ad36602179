#include "julia/lifecycle.h"

#include <algorithm>
#include <cstdlib>

#include "format/manifest.h"
#include "julia/adapter.h"
#include "julia/attribution/roots.h"
#include "julia/attribution/sites.h"
#include "julia/collector.h"
#include "julia/patch/allocation_hook.h"
#include "julia/patch/detour.h"
#include "julia/safepoint.h"
#include "recorder/session/session.h"
#include "recorder/time/time_sampling.h"

namespace pagescope::gc::julia {
namespace {

std::atomic<bool> environment_was_read = false;
bool is_worker = false;
// Places on the command line. Until Julia has read it, they may be the script's own arguments.
int worker_option = 0, output_option = 0;

// Julia asks for the stack of exceptions in order to print one that nothing caught.
std::atomic<bool> last_error_was_out_of_memory = false;
Address (*julia_list_exceptions)(Address task, int, int) = nullptr;
Address list_exceptions(Address task, int with_backtraces, int most) {
  const Runtime& julia = attach();
  if (task == julia.call.current_task() && task == julia.thread.root_task(julia.threads()[0]))
    if (const Address error = latest_exception(julia, task))
      last_error_was_out_of_memory = error == julia.builtin.out_of_memory;
  return julia_list_exceptions(task, with_backtraces, most);
}

void finish_session(int status) {
  const Runtime& julia = attach();
  // After SIGTERM or Ctrl-C this runs wherever the signal struck, perhaps in the allocator.
  if (load<int>(julia.symbol.exit_signal) || !julia.call.current_task())
    return stop_time_sampling(nullptr, std::chrono::seconds(1));
  Session::finish(status != 0 && last_error_was_out_of_memory ? "OutOfMemoryError" : nullptr);
}

// Hooked in C, since an `atexit` function would have to be compiled, and that can deadlock.
void (*julia_atexit_hook)(int status) = nullptr;
void atexit_hook(int status) {
  refuse_safepoints();
  finish_session(status);
  julia_atexit_hook(status);
}

// Julia calls this once, when it is fully up and has run none of the program. It passes the words
// that follow its own options.
void (*julia_set_args)(int, char**) = nullptr;
void set_args(int argc, char** argv) {
  julia_set_args(argc, argv);
  is_worker = worker_option > argc;
  if (output_option <= argc) return enable_from_environment();
  environment_was_read = true;
  guarded([] { format::tell_run_left_out("it was precompiling"); }, say);
}

// Where the first such option is, counted from the end. 0 if there is none.
int place_of_option(int argc, char** argv, std::string_view name) {
  char** end = argv + argc;
  return static_cast<int>(end - std::find_if(argv, end, [&](std::string_view word) {
                            return word.substr(0, word.find('=')) == name;
                          }));
}

}  // namespace

void hook_exit() {
  // Not std::call_once: an exception that passes through glibc meets the host's own unwinder.
  [[maybe_unused]] static const bool is_hooked = [] {
    detour(exported("jl_atexit_hook"), atexit_hook, julia_atexit_hook);
    guarded([] { detour(exported("jl_get_excstack"), list_exceptions, julia_list_exceptions); },
            [](const char* /*an OutOfMemoryError then looks like any other exit*/) {});
    return true;
  }();
}

void enable(const Settings& settings, bool from_environment) {
  const Runtime& julia = attach();
  hook_exit();
  if (settings.at.need_a_safepoint()) prepare_for_safepoints(julia);
  Session::start(settings, adapter(), {from_environment, is_worker}, [&](Session& session) {
    if (settings.sites && !allocation_hook_fires(julia))
      session.capture->note(
          "there are no sites, because this Julia build's allocator cannot be hooked");
    sample_into(julia, session.sites());
  });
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
  worker_option = place_of_option(argc, argv, "--worker");
  output_option = std::max(place_of_option(argc, argv, "--output-ji"),
                           place_of_option(argc, argv, "--output-o"));
  if (getenv("PAGESCOPE_OUT")) detour(exported("jl_set_ARGS"), set_args, julia_set_args);
}

}  // namespace pagescope::gc::julia
