// The agent's entry points.
#include "hotspot/lifecycle.h"
#include "recorder/guard.h"

using namespace pagescope::gc;

// An error code would make the JVM exit.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  guarded([&] { hotspot::load_at_start(vm, options ? options : ""); }, say_profiling_is_off);
  return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* /*reserved*/) {
  jint status = JNI_OK;
  guarded([&] { hotspot::load_while_running(vm, options ? options : ""); },
          [&](const char* reason) {
            say(reason);
            status = JNI_ERR;
          });
  return status;
}
