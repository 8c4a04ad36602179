// The Java frames of a thread that a signal has interrupted, wherever it was.
#pragma once

#include "hotspot/layout/jvm.h"
#include "recorder/time/stack_reader.h"

namespace pagescope::gc::hotspot {

// Stands for the stack of a thread that runs no Java code.
constexpr const char* kJvmFrame = "(the JVM)";

// `thread` is its JavaThread. The unwinder is at the innermost frame of the JVM's own code or of
// generated code. Returns false if the JVM could not read the stack. It is safe in a signal
// handler.
bool push_java_frames(const Layout& layout, Address thread, JNIEnv* jni,
                      StackReading& stack) noexcept;

}  // namespace pagescope::gc::hotspot
