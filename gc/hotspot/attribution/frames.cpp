#include "hotspot/attribution/frames.h"

#include <dlfcn.h>

#include <array>

#include "hotspot/layout/type_names.h"
#include "recorder/host/loaded_files.h"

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

// Null if `object` is null, or has no such field.
jobject field_of(JNIEnv* jni, jobject object, const char* name, const char* signature) {
  jfieldID field = object ? jni->GetFieldID(jni->GetObjectClass(object), name, signature) : nullptr;
  if (!field) jni->ExceptionClear();
  return field ? jni->GetObjectField(object, field) : nullptr;
}

// The file's name, if the class came from a jar. Fields are read, so that no Java code runs.
std::string jar_of(const Jvm& jvm, JNIEnv* jni, jclass type) {
  if (jni->ExceptionCheck()) return {};
  // From JDK 24 on there is no such function, and the domain is an ordinary field of Class.
  static const auto domain_of = reinterpret_cast<jobject (*)(JNIEnv*, jclass)>(
      dlsym(dlopen(loaded_file_at(jvm.layout.loader.first).path.c_str(), RTLD_LAZY | RTLD_NOLOAD),
            "JVM_GetProtectionDomain"));
  jobject domain =
      domain_of ? domain_of(jni, type)
                : field_of(jni, type, "protectionDomain", "Ljava/security/ProtectionDomain;");
  jobject source = field_of(jni, domain, "codesource", "Ljava/security/CodeSource;");
  jobject location = field_of(jni, source, "location", "Ljava/net/URL;");
  auto* text = static_cast<jstring>(field_of(jni, location, "file", "Ljava/lang/String;"));
  if (!text) return {};
  std::string path(jni->GetStringUTFLength(text) + 1, '\0');
  jni->GetStringUTFRegion(text, 0, jni->GetStringLength(text), path.data());
  path.erase(path.find_last_not_of(std::string_view("!/\0", 3)) + 1);
  const bool is_jar = path.size() > 4 && path.compare(path.size() - 4, 4, ".jar") == 0;
  return is_jar ? path.substr(path.rfind('/') + 1) : "";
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
  const bool is_in_jdk = is_jdks(jvm, jni, type);
  return {class_name(jvm, type) + "." + method.value,
          file.value ? file.value : "",
          line,
          line && !is_constructor && !is_in_jdk,
          "",
          is_in_jdk ? "" : jar_of(jvm, jni, type)};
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
  const uint64_t packed = names.pack(describe_frame(jvm, jni, frame));
  lock.lock();
  return known_.remember(key) = packed;
}

std::string class_name(const Jvm& jvm, jclass type) {
  Answer<char> signature(jvm.jvmti);
  check(jvm.jvmti->GetClassSignature(type, &signature.value, nullptr), "name a class");
  return java_name(signature.value);
}

}  // namespace pagescope::gc::hotspot
