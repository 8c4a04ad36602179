// The Ruby thread that takes the snapshots that the watcher wants. A signal trap could do it,
// but would wake the main thread early from `sleep` or another wait.
#pragma once

namespace pagescope::gc::ruby {

// On that thread. Ruby may raise from the wait, and counts it when it looks for a deadlock.
void become_snapshot_thread();
void wait_for_watcher();
void leave_snapshot_thread();

// From any thread, even one that is not Ruby's.
void wake_snapshot_thread();

}  // namespace pagescope::gc::ruby
