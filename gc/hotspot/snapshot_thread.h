// The thread that takes the snapshots of the watcher's triggers and of the program's collections.
// The JVM lets neither of those call it.
#pragma once

namespace pagescope::gc::hotspot {

void start_snapshot_thread();
void wake_snapshot_thread();
// Waits for a snapshot that is under way, and lets no other begin: the JVM is about to go.
void stop_snapshot_thread();

}  // namespace pagescope::gc::hotspot
