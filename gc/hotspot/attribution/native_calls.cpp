#include "hotspot/attribution/native_calls.h"

#include <dlfcn.h>
#include <ucontext.h>

#include <array>

#include "hotspot/attribution/frames.h"
#include "malloc/sites/native_stack.h"
#include "recorder/guard.h"
#include "recorder/host/loaded_files.h"

namespace pagescope::gc::hotspot {
namespace {

// A location is this bit, a method's id, and 16 bits for the place in its bytecode.
constexpr uint64_t kIsJava = uint64_t{1} << 63;
constexpr uint64_t kBytesPerId = 32;

// ASGCT_CallTrace, as HotSpot's forte.cpp declares it.
struct CallTrace {
  JNIEnv* jni;
  jint depth;  // negative if the stack cannot be read
  CallFrame* frames;
};

JavaVM* vm = nullptr;
void (*get_call_trace)(CallTrace*, jint, ucontext_t*) = nullptr;
std::atomic<uint64_t> ids_given = 0;

size_t unwind_from(const CallerFrame& /*from*/, FrameNames& /*names*/,
                   Locations& locations) noexcept {
  std::array<CallFrame, kMaxStackDepth> frames;
  JNIEnv* jni = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_1_8) != JNI_OK) return 0;
  // A thread that has left Java has noted where, and then the JVM needs no registers.
  ucontext_t context{};
  const jint depth = read_call_frames(jni, context, frames.data(), frames.size());
  size_t count = 0;
  for (jint index = 0; index < depth; ++index)
    if (frames[index].method)
      locations[count++] = location_of(frames[index].method, frames[index].bytecode);
  return count;
}

}  // namespace

jint read_call_frames(JNIEnv* jni, ucontext_t& context, CallFrame* frames, jint most) noexcept {
  CallTrace trace{jni, 0, frames};
  if (get_call_trace) get_call_trace(&trace, most, &context);
  return trace.depth;
}

// At a method's entry the JVM gives a negative `bytecode`, which counts as 0.
uint64_t location_of(jmethodID method, jlocation bytecode) noexcept {
  return kIsJava | reinterpret_cast<uint64_t>(method) << 16 |
         static_cast<uint16_t>(std::max<jlocation>(bytecode, 0));
}

void JNICALL give_methods_ids(jvmtiEnv* jvmti, JNIEnv* /*jni*/, jthread /*thread*/, jclass type) {
  if (ids_given * kBytesPerId > budget::for_detail() / 4) return;
  jint count = 0;
  Answer<jmethodID> methods(jvmti);
  if (jvmti->GetClassMethods(type, &count, &methods.value) == JVMTI_ERROR_NONE) ids_given += count;
}

void follow_native_calls(const Jvm& jvm, JNIEnv* jni, CallsFor purpose) {
  static bool is_for_time = false;
  is_for_time |= purpose == CallsFor::time;
  const bool wanted = purpose != CallsFor::nothing;
  if (!wanted && is_for_time) return;
  // AsyncGetCallTrace answers only while some agent listens to ClassLoad.
  for (const jvmtiEvent event : {JVMTI_EVENT_CLASS_LOAD, JVMTI_EVENT_CLASS_PREPARE})
    jvm.jvmti->SetEventNotificationMode(wanted ? JVMTI_ENABLE : JVMTI_DISABLE, event, nullptr);
  if (!wanted) return;
  vm = jvm.vm;
  const LoadedFile library = loaded_file_at(jvm.layout.loader.first);
  if (void* handle = dlopen(library.path.c_str(), RTLD_LAZY | RTLD_NOLOAD))
    get_call_trace = reinterpret_cast<decltype(get_call_trace)>(dlsym(handle, "AsyncGetCallTrace"));
  use_program_stacks({library.extent, unwind_from});

  const LocalFrame references(jni);
  jint count = 0;
  Answer<jclass> classes(jvm.jvmti);
  if (jvm.jvmti->GetLoadedClasses(&count, &classes.value) == JVMTI_ERROR_NONE)
    for (jint index = 0; index < count; ++index)
      give_methods_ids(jvm.jvmti, jni, nullptr, classes.value[index]);
}

std::vector<FramesAt> frames_of_native_calls(const Jvm& jvm, JNIEnv* jni,
                                             const std::vector<uint64_t>& locations) {
  std::vector<FramesAt> frames(locations.size());
  for (size_t index = 0; index < locations.size(); ++index) {
    if (!(locations[index] & kIsJava)) continue;
    const jvmtiFrameInfo frame{reinterpret_cast<jmethodID>((locations[index] ^ kIsJava) >> 16),
                               static_cast<uint16_t>(locations[index])};
    guarded([&] { frames[index] = {describe_frame(jvm, jni, frame)}; },
            [](const char* /*its class has been unloaded*/) {});
  }
  return frames;
}

}  // namespace pagescope::gc::hotspot
