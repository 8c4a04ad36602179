// The Java frames above a call of malloc or mmap, or a signal handler. JVMTI may not be asked
// there, so they come from AsyncGetCallTrace, which HotSpot exports for profilers.
#pragma once

#include <ucontext.h>

#include "hotspot/layout/jvm.h"
#include "recorder/sampling/site_table.h"

namespace pagescope::gc::hotspot {

// Call it as sampling begins or ends. Once it has been turned on for time samples, it stays on.
enum class CallsFor : uint8_t { nothing, sites, time };
void follow_native_calls(const Jvm& jvm, JNIEnv* jni, CallsFor purpose);

// ASGCT_CallFrame, as HotSpot's forte.cpp declares it.
struct CallFrame {
  jint bytecode;
  jmethodID method;  // null if it was given no id
};
// Of the calling thread. Returns how many there are, or a negative number if they cannot be read.
jint read_call_frames(JNIEnv* jni, ucontext_t& context, CallFrame* frames, jint most) noexcept;
uint64_t location_of(jmethodID method, jlocation bytecode) noexcept;

// The ClassPrepare event. AsyncGetCallTrace can name only the methods that have been given an id.
void JNICALL give_methods_ids(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread, jclass type);

std::vector<FramesAt> frames_of_native_calls(const Jvm& jvm, JNIEnv* jni,
                                             const std::vector<uint64_t>& locations);

}  // namespace pagescope::gc::hotspot
