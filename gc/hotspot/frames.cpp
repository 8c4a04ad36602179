#include "hotspot/frames.h"

#include <array>

#include "hotspot/type_names.h"

namespace pagescope::gc::hotspot {
namespace {

constexpr size_t kMostFrames = 200'000;  // a program may make classes for ever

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

format::Frame describe(const Jvm& jvm, JNIEnv* jni, const jvmtiFrameInfo& frame) {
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

}  // namespace

std::vector<uint64_t> Frames::current_stack(const Jvm& jvm, JNIEnv* jni) {
  std::array<jvmtiFrameInfo, SiteTable::kMaxStackDepth> frames;
  jint depth = 0;
  if (jvm.jvmti->GetStackTrace(nullptr, 0, frames.size(), frames.data(), &depth) !=
      JVMTI_ERROR_NONE)
    return {};
  std::vector<uint64_t> locations(depth);
  for (jint i = 0; i < depth; ++i) locations[i] = location_of(jvm, jni, frames[i]);
  return locations;
}

uint64_t Frames::location_of(const Jvm& jvm, JNIEnv* jni, const jvmtiFrameInfo& frame) {
  const std::pair key(frame.method, frame.location);
  std::unique_lock lock(mutex_);
  if (const auto known = locations_.find(key); known != locations_.end()) return known->second;
  if (frames_.size() >= kMostFrames) return 0;
  lock.unlock();  // a debugger may suspend this thread in the JVM
  format::Frame described = describe(jvm, jni, frame);
  lock.lock();
  const auto [entry, is_new] = locations_.try_emplace(key, frames_.size());
  if (is_new) frames_.push_back(std::move(described));
  return entry->second;
}

std::vector<SiteTable::Frames> Frames::resolve(const std::vector<uint64_t>& locations) {
  const std::lock_guard lock(mutex_);
  std::vector<SiteTable::Frames> resolved;
  resolved.reserve(locations.size());
  for (const uint64_t location : locations) resolved.push_back({frames_[location]});
  return resolved;
}

std::string class_name(const Jvm& jvm, jclass type) {
  Answer<char> signature(jvm.jvmti);
  check(jvm.jvmti->GetClassSignature(type, &signature.value, nullptr), "name a class");
  return java_name(signature.value);
}

}  // namespace pagescope::gc::hotspot
