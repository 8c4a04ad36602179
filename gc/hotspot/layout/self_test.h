#pragma once

#include "hotspot/layout/jvm.h"

namespace pagescope::gc::hotspot {

// Makes objects whose shape we know, and reads them back as a snapshot would. Throws an Error if
// they look different.
void self_test(const Jvm& jvm, JNIEnv* jni);

}  // namespace pagescope::gc::hotspot
