// The one thread that profiles a program with no collector. It watches RSS, opens a capture once
// there is a reason to, and takes every snapshot. The program's own threads only ever wait for it.
#pragma once

#include "base/settings.h"

namespace pagescope::gc::native {

// Starts the thread, here and in each forked child. `is_first` says that `pagescope run` started
// this process itself.
void start_monitor(const Settings& settings, bool is_first);

// Takes the words of serve_attach(), on a thread that is not the program's.
void serve_snap(const char* const* words, int count) noexcept;

// Waits for the snapshot at exit. It is safe in a signal handler.
void finish_monitor() noexcept;

// Ends profiling, and waits until our threads are gone.
void stop_monitor() noexcept;

}  // namespace pagescope::gc::native
