#include "hotspot/attribution/threads.h"

#include <array>

#include "hotspot/attribution/frames.h"

namespace pagescope::gc::hotspot {
namespace {

constexpr size_t kMostWhereabouts = 256;

bool waits_for_room(std::string_view call) {
  for (const char* method : {"Queue.put", "Deque.put", "Queue.transfer"})
    if (call.find(method) != std::string_view::npos) return true;
  return false;
}

class Locator {
 public:
  Locator(const Jvm& jvm, JNIEnv* jni) : jvm_(jvm), jni_(jni) {}

  Group whereabouts_of(jthread thread) {
    jint state = 0;
    jvm_.jvmti->GetThreadState(thread, &state);
    const bool is_running = state & JVMTI_THREAD_STATE_RUNNABLE;
    Group group{is_running ? ", running" : ", waiting", 0, format::branch_kind::kThreads};
    std::array<jvmtiFrameInfo, 16> frames{};
    jint depth = 0;
    jvm_.jvmti->GetStackTrace(thread, 0, frames.size(), frames.data(), &depth);
    for (jint i = 0; i < depth && !group.site; ++i) {
      const format::Frame& frame = describe(frames[i]);
      if (frame.is_user_code) {
        group.label += " at " + place_of(group.site.emplace(frame));
      } else if (!is_running && waits_for_room(frame.function)) {
        const size_t type = frame.function.rfind('.', frame.function.rfind('.') - 1) + 1;
        group.label = ", blocked in " + frame.function.substr(type);
        group.kind = format::branch_kind::kBlocked;
      }
    }
    return group;
  }

 private:
  const format::Frame& describe(const jvmtiFrameInfo& frame) {
    constexpr size_t kMostFrames = 1024;
    if (known_.size() >= kMostFrames) known_.clear();
    const auto [entry, is_new] = known_.try_emplace({frame.method, frame.location});
    try {
      if (is_new) entry->second = describe_frame(jvm_, jni_, frame);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its class was unloaded meanwhile
    }
    return entry->second;
  }

  const Jvm& jvm_;
  JNIEnv* const jni_;
  std::map<std::pair<jmethodID, jlocation>, format::Frame> known_;
};

}  // namespace

Threads list_threads(const Jvm& jvm, JNIEnv* jni) {
  const LocalFrame frame(jni);
  jclass thread_class = jni->FindClass("java/lang/Thread");
  check_no_exception(jni);
  jfieldID id_field = jni->GetFieldID(thread_class, "tid", "J");
  check_no_exception(jni);
  Threads threads;
  std::map<std::string, std::vector<std::pair<jlong, jthread>>> alike;
  for (jthread thread : all_threads(jvm, jni)) {
    jvmtiThreadInfo info{};
    if (jvm.jvmti->GetThreadInfo(thread, &info) != JVMTI_ERROR_NONE) continue;
    Answer<char> name(jvm.jvmti);
    name.value = info.name;
    const jlong id = jni->GetLongField(thread, id_field);
    threads[id].name = info.name;
    alike[without_numbers(info.name)].emplace_back(id, thread);
  }

  Locator locator(jvm, jni);
  for (const auto& [pattern, members] : alike) {
    std::map<std::string, std::shared_ptr<Group>> by_label;
    for (const auto& [id, thread] : members) {
      if (members.size() == 1 || by_label.size() == kMostWhereabouts) break;
      const Group found = locator.whereabouts_of(thread);
      std::shared_ptr<Group>& group = by_label[found.label];
      if (!group) group = std::make_shared<Group>(found);
      ++group->members;
      threads[id].whereabouts = group;
    }
  }
  return threads;
}

}  // namespace pagescope::gc::hotspot
