#include "hotspot/attribution/frames.h"

#include <array>

#include "hotspot/layout/type_names.h"

namespace pagescope::gc::hotspot {
namespace {

uint32_t line_of(const Jvm& jvm, const jvmtiFrameInfo& frame) {
  jint count = 0;
  Answer<jvmtiLineNumberEntry> lines(jvm.jvmti);
  if (jvm.jvmti->GetLineNumberTable(frame.method, &count, &lines.value) != JVMTI_ERROR_NONE)
    return 0;
  jvmtiLineNumberEntry nearest{-1, 0};
  for (jint i = 0; i < count; ++i)  // they come in no order
    if (lines.value[i].start_location <= frame.location &&
        lines.value[i].start_location > nearest.start_location)
      nearest = lines.value[i];
  return nearest.line_number;
}

bool is_jdks(const Jvm& jvm, JNIEnv* jni, jclass type) {
  jobject loader = nullptr;
  jvm.jvmti->GetClassLoader(type, &loader);
  return !loader || class_name(jvm, jni->GetObjectClass(loader)) == kPlatformLoader;
}

}  // namespace

format::Frame describe_frame(const Jvm& jvm, JNIEnv* jni, const jvmtiFrameInfo& frame) {
  const LocalFrame references(jni);
  jclass type = nullptr;
  Answer<char> method(jvm.jvmti);
  Answer<char> file(jvm.jvmti);
  check(jvm.jvmti->GetMethodDeclaringClass(frame.method, &type), "name a method");
  check(jvm.jvmti->GetMethodName(frame.method, &method.value, nullptr, nullptr), "name a method");
  jvm.jvmti->GetSourceFileName(type, &file.value);
  const uint32_t line = line_of(jvm, frame);
  const bool is_constructor = std::string_view(method.value) == "<init>";
  return {class_name(jvm, type) + "." + method.value, file.value ? file.value : "", line,
          line && !is_constructor && !is_jdks(jvm, jni, type)};
}

size_t Frames::current_stack(const Jvm& jvm, JNIEnv* jni, FrameNames& names, Locations& locations) {
  std::array<jvmtiFrameInfo, kMaxStackDepth> frames;
  jint depth = 0;
  if (jvm.jvmti->GetStackTrace(nullptr, 0, frames.size(), frames.data(), &depth) !=
      JVMTI_ERROR_NONE)
    return 0;
  for (jint i = 0; i < depth; ++i) locations[i] = location_of(jvm, jni, names, frames[i]);
  return depth;
}

uint64_t Frames::location_of(const Jvm& jvm, JNIEnv* jni, FrameNames& names,
                             const jvmtiFrameInfo& frame) {
  // A method has less than 64 KiB of bytecode.
  const uint64_t key =
      reinterpret_cast<uint64_t>(frame.method) << 16 | static_cast<uint16_t>(frame.location);
  std::unique_lock lock(mutex_);
  if (const uint64_t* known = known_.find(key)) return *known;
  lock.unlock();
  const format::Frame named = describe_frame(jvm, jni, frame);
  const uint64_t packed = names.pack(named.function, named.file, named.line, named.is_user_code);
  lock.lock();
  return known_.remember(key) = packed;
}

std::string class_name(const Jvm& jvm, jclass type) {
  Answer<char> signature(jvm.jvmti);
  check(jvm.jvmti->GetClassSignature(type, &signature.value, nullptr), "name a class");
  return java_name(signature.value);
}

}  // namespace pagescope::gc::hotspot
