// What the preloaded library and `snap --attach` call, in a program that has no collector.
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "native/monitor.h"
#include "recorder/guard.h"

// Such destructors run before the handlers of atexit, which free what a C++ program kept.
extern "C" int __cxa_thread_atexit_impl(void (*destructor)(void*), void* object, void* library);
extern "C" void* __dso_handle;

using namespace pagescope;
using namespace pagescope::gc;

#pragma GCC visibility push(default)
extern "C" {

void pagescope_native_finish() { native::finish_monitor(); }

void pagescope_native_stop() { native::stop_monitor(); }

void pagescope_native_attach(const char* const* words, int count) {
  native::serve_snap(words, count);
}

void pagescope_native_start() {
  guarded(
      [] {
        const std::optional<Settings> settings = settings_from_environment();
        if (!settings) return;
        const char* run = getenv("PAGESCOPE_RUN_PID");
        native::start_monitor(*settings, run && run == std::to_string(getppid()));
        __cxa_thread_atexit_impl([](void*) { native::finish_monitor(); }, nullptr, &__dso_handle);
        atexit(native::finish_monitor);  // for an exit on another thread
      },
      say_profiling_is_off);
}
}
#pragma GCC visibility pop
