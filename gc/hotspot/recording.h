#pragma once

#include <memory>

#include "hotspot/jvm.h"

namespace pagescope::gc::hotspot {

// On a thread that is attached to the JVM. The world stops once, and nothing is collected.
void take_snapshot(const Jvm& jvm, JNIEnv* jni, const std::shared_ptr<Capture>& capture,
                   const char* trigger, bool holders);

}  // namespace pagescope::gc::hotspot
