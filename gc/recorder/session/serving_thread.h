// A thread of our own that calls Session::serve(), for a runtime that any thread can pause. Neither
// the watcher nor a collector's hook may do that itself.
#pragma once

namespace pagescope::gc {

void start_serving_thread();
void wake_serving_thread();
// Waits for a snapshot that is under way, and lets no other begin: the runtime is about to go.
void stop_serving_thread();

}  // namespace pagescope::gc
