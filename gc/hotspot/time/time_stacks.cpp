#include "hotspot/time/time_stacks.h"

#include <pthread.h>

#include <climits>
#include <unordered_map>

#include "hotspot/attribution/native_calls.h"
#include "hotspot/time/running_stack.h"
#include "recorder/guard.h"
#include "recorder/time/alarms.h"

namespace pagescope::gc::hotspot {
namespace {

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return name.substr(0, start.size()) == start; });
}

// java.lang.Thread keeps the address of its JavaThread in this field.
jfieldID find_thread_field(JNIEnv* jni) {
  const LocalFrame frame(jni);
  jclass type = jni->FindClass("java/lang/Thread");
  jfieldID field = jni->ExceptionCheck() ? nullptr : jni->GetFieldID(type, "eetop", "J");
  check_no_exception(jni);
  return field;
}

// The JVM keeps that address under a pthread key too. Unlike its thread-local variable, a key can
// be read in any thread's signal handler.
pthread_key_t find_thread_key(const Jvm& jvm, JNIEnv* jni, jfieldID field) {
  const LocalFrame frame(jni);
  jthread self = nullptr;
  check(jvm.jvmti->GetCurrentThread(&self), "name this thread");
  const jlong address = jni->GetLongField(self, field);
  for (pthread_key_t key = 0; address && key < PTHREAD_KEYS_MAX; ++key)
    if (reinterpret_cast<jlong>(pthread_getspecific(key)) == address) return key;
  throw Error("cannot tell this JVM's Java threads from its other threads; use OpenJDK");
}

class JavaStacks final : public StackReader {
 public:
  JavaStacks(const HotSpotAdapter& adapter, JNIEnv* jni)
      : adapter_(adapter),
        jvm_(adapter.jvm),
        jvm_code_(loaded_file_at(jvm_.layout.loader.first).extent),
        thread_field_(find_thread_field(jni)),
        thread_key_(find_thread_key(jvm_, jni, thread_field_)) {}

  void read_running(StackReading& stack) noexcept override {
    const auto thread = reinterpret_cast<Address>(pthread_getspecific(thread_key_));
    if (!thread) return StackReader::read_running(stack);
    void* jni = nullptr;
    if (jvm_.vm->GetEnv(&jni, JNI_VERSION_1_8) != JNI_OK) {
      if (is_collecting) stack.activity = Activity::collector;
      if (!is_collecting) stack.push(stack.names->pack(kJvmFrame, "", 0, false));
      return;
    }
    stack.push_calls_outside(jvm_code_);
    if (push_java_frames(jvm_.layout, thread, static_cast<JNIEnv*>(jni), stack)) return;
    stack.depth = 0;
    if (is_collecting) stack.activity = Activity::collector;
  }

  // The thread has stopped of its own accord, so JVMTI's answer is not biased towards safepoints.
  // But JVMTI would wait for a collection to end, which is most likely what the thread waits for.
  void read_waiting(StackReading& stack) override {
    if (is_collecting) {
      if (const auto known = threads_.find(stack.thread); known == threads_.end() || known->second)
        stack.activity = Activity::collector;
      return;
    }
    JNIEnv* jni = adapter_.attach_this_thread();
    const LocalFrame frame(jni);
    jthread thread = jni->NewLocalRef(find_thread(jni, stack.thread));
    auto& frames = stack.spare<std::array<jvmtiFrameInfo, kDeepestStack>>();
    jint depth = 0;
    if (thread) jvm_.jvmti->GetStackTrace(thread, 0, frames.size(), frames.data(), &depth);
    for (jint i = 0; i < depth; ++i) stack.push(location_of(frames[i].method, frames[i].location));
  }

  bool is_outdated(pid_t /*thread*/, Activity read) override {
    return read == Activity::collector && !is_collecting;
  }

  Activity activity_of(std::string_view name) const override {
    if (starts_with_any(name, {"C1 CompilerThre", "C2 CompilerThre", "JVMCI"}))
      return Activity::compiler;
    return starts_with_any(name, {"GC Thread#", "G1 ", "ZWorker", "ZDriver", "ZDirector", "XWorker",
                                  "XDriver", "XDirector", "Shenandoah"})
               ? Activity::collector
               : Activity::running;
  }

  std::vector<FramesAt> frames_at(const FrameNames& /*names*/,
                                  const std::vector<uint64_t>& locations) override {
    return frames_of_native_calls(jvm_, adapter_.attach_this_thread(), locations);
  }

  bool needs_hosts_descriptors() const override { return true; }
  void leave_thread() noexcept override { jvm_.vm->DetachCurrentThread(); }

 private:
  // Null for a thread that Java code cannot see. One may join the JVM later, so we look again.
  jweak find_thread(JNIEnv* jni, pid_t id) {
    constexpr std::chrono::nanoseconds kLongestRest = std::chrono::seconds(1);
    const auto now = std::chrono::steady_clock::now();
    // A thread that is just starting is not in the JVM's list yet, so at first we look again soon.
    const auto rest = std::min(kLongestRest, listed_ - met_new_thread_);
    const auto known = threads_.find(id);
    if (known == threads_.end())
      met_new_thread_ = now;
    else if (known->second || now - listed_ < rest)
      return known->second;
    listed_ = now;
    for (auto entry = threads_.begin(); entry != threads_.end();) {
      if (entry->second) jni->DeleteWeakGlobalRef(std::exchange(entry->second, nullptr));
      entry = cpu_nanoseconds_of(entry->first) ? std::next(entry) : threads_.erase(entry);
    }
    CodeWindow memory;  // a thread may end, and be freed, at any moment
    memory.reset(gettid());
    const auto& layout = jvm_.layout.sampling;
    for (jthread thread : all_threads(jvm_, jni)) {
      const auto os_thread =
          memory.read(jni->GetLongField(thread, thread_field_) + layout.os_thread);
      const auto its_id = memory.read<pid_t>(os_thread.value_or(0) + layout.id);
      if (its_id && !threads_[*its_id]) threads_[*its_id] = jni->NewWeakGlobalRef(thread);
    }
    return threads_[id];
  }

  const HotSpotAdapter& adapter_;
  const Jvm& jvm_;
  const Range jvm_code_;
  const jfieldID thread_field_;
  const pthread_key_t thread_key_;
  // Only the sampler's thread uses these.
  std::unordered_map<pid_t, jweak> threads_;
  std::chrono::steady_clock::time_point listed_, met_new_thread_;
};

}  // namespace

StackReader& time_stacks(const HotSpotAdapter& adapter) {
  const Jvm& jvm = adapter.jvm;
  JNIEnv* jni = adapter.attach_this_thread();
  static auto& stacks = *new JavaStacks(adapter, jni);
  // Otherwise the compilers note the line, and what was inlined, only at safepoints.
  if (const Address flag = jvm.layout.sampling.has_lines_between_safepoints)
    *reinterpret_cast<bool*>(flag) = true;
  follow_native_calls(jvm, jni, CallsFor::time);
  for (const jvmtiEvent event :
       {JVMTI_EVENT_GARBAGE_COLLECTION_START, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH})
    check(jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr), "send events");
  return stacks;
}

}  // namespace pagescope::gc::hotspot
