// The Java frames above a call of malloc or mmap. JVMTI may not be asked there, so they come from
// AsyncGetCallTrace, which HotSpot exports for profilers.
#pragma once

#include "hotspot/layout/jvm.h"
#include "recorder/sampling/site_table.h"

namespace pagescope::gc::hotspot {

// As sampling begins or ends.
void follow_native_calls(const Jvm& jvm, JNIEnv* jni, bool wanted);

// The ClassPrepare event. AsyncGetCallTrace can name only the methods that have been given an id.
void JNICALL give_methods_ids(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread, jclass type);

std::vector<FramesAt> frames_of_native_calls(const Jvm& jvm, JNIEnv* jni,
                                             const std::vector<uint64_t>& locations);

}  // namespace pagescope::gc::hotspot
