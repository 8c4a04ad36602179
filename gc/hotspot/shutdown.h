// How a Java program ends: the last moment before its shutdown hooks run, and whether it ran out of
// memory.
#pragma once

#include "hotspot/layout/jvm.h"

namespace pagescope::gc::hotspot {

// `before_hooks` may be called more than once, on any thread. The JVM's events must be passed on to
// the next three functions.
void watch_for_shutdown(const Jvm& jvm, void (*before_hooks)());

void JNICALL on_native_method_bind(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread, jmethodID method,
                                   void* address, void** new_address);
void JNICALL on_thread_end(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread);
// At the start and at the end of each collection.
void look_for_out_of_memory(bool is_end_of_collection) noexcept;

// The name of the error, if the JVM threw it in the last few seconds; else null. `exit_status` is
// for a JVM that exits without shutting down.
const char* recent_out_of_memory(int exit_status = 0);

}  // namespace pagescope::gc::hotspot
