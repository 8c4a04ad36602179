// The way to the roots of a JVM whose library has been stripped of its symbols.
#pragma once

#include "hotspot/heap/safepoint.h"

namespace pagescope::gc::hotspot {

// As with_stopped_world. Throws CannotCollect if the threads have more frames than the memory
// budget allows for.
void with_roots_from_jvmti(const Jvm& jvm, JNIEnv* jni, SnapshotWriter& snapshot,
                           const Pause& pause);

}  // namespace pagescope::gc::hotspot
