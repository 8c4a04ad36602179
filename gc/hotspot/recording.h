#pragma once

#include "hotspot/jvm.h"
#include "recorder/snapshot_request.h"

namespace pagescope::gc::hotspot {

// On a thread that is attached to the JVM. The world stops once, and nothing is collected.
void take_snapshot(const Jvm& jvm, JNIEnv* jni, const SnapshotRequest& request);

}  // namespace pagescope::gc::hotspot
