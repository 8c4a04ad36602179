// The thread that takes the snapshots of the watcher's triggers and of the program's collections.
// The JVM lets neither of those call it.
#pragma once

#include "hotspot/jvm.h"
#include "recorder/session.h"

namespace pagescope::gc::hotspot {

void start_snapshot_thread(const Jvm& jvm, JNIEnv* jni);
void ask_for_a_moment();

// The two events of the program's own collections.
void note_collection_start(const Jvm& jvm) noexcept;
void note_collection_finish(const Jvm& jvm, Session& session);

// Waits for a snapshot that is under way, and lets no other begin: the JVM is about to go.
void stop_snapshot_thread();

}  // namespace pagescope::gc::hotspot
