#include "hotspot/lifecycle.h"

#include <cstdlib>

#include "hotspot/adapter.h"
#include "hotspot/attribution/native_calls.h"
#include "hotspot/attribution/sites.h"
#include "hotspot/heap/memory_ledger.h"
#include "hotspot/layout/self_test.h"
#include "hotspot/options.h"
#include "hotspot/shutdown.h"
#include "hotspot/time/time_stacks.h"
#include "recorder/session/attach.h"
#include "recorder/session/output_path.h"
#include "recorder/session/requests.h"
#include "recorder/session/serving_thread.h"
#include "recorder/session/session.h"

namespace pagescope::gc::hotspot {
namespace {

// However often the library is loaded, there is one Agent, and it is never destroyed.
struct Agent {
  std::mutex mutex;  // one request at a time
  JavaVM* vm = nullptr;
  jvmtiEnv* jvmti = nullptr;
  const Jvm* jvm = nullptr;  // once it has passed the self-test
  std::optional<HotSpotAdapter> adapter;
  std::optional<Options> at_start;
  bool is_dying = false;
};
Agent& agent = *new Agent;

void listen(jvmtiEvent event, bool wanted = true) {
  check(
      agent.jvmti->SetEventNotificationMode(wanted ? JVMTI_ENABLE : JVMTI_DISABLE, event, nullptr),
      "send events");
}

// With a full heap, the JVM may find no room for the thread that would shut it down.
void on_exit_without_death(int status, void* /*unused*/) {
  Session::finish(recent_out_of_memory(status),
                  "the JVM did not shut down in good order; was its heap full?");
}

void finish() noexcept {
  const std::lock_guard lock(agent.mutex);
  agent.is_dying = true;
  stop_serving_thread();
  Session::finish(recent_out_of_memory());
}

const Jvm& checked_jvm(JNIEnv* jni) {
  if (agent.is_dying) throw Error("the JVM is exiting");
  if (agent.jvm) return *agent.jvm;
  const auto* library = reinterpret_cast<const void*>(agent.vm->functions->GetEnv);
  const VmStructs structs = VmStructs::around(library);
  const Layout layout(structs);
  const std::string release = load<const char*>(structs["Abstract_VM_Version::_s_vm_release"]);
  const RuntimeName name{"hotspot", release.substr(0, release.find_first_of("+-"))};
  auto jvm = std::make_unique<Jvm>(
      Jvm{agent.vm, agent.jvmti, layout, name,
          layout.can_walk() ? Internals::find(library, layout) : std::nullopt});

  jvmtiCapabilities wanted{};
  wanted.can_tag_objects = wanted.can_generate_garbage_collection_events = 1;
  wanted.can_get_line_numbers = wanted.can_get_source_file_name = 1;
  wanted.can_generate_native_method_bind_events = 1;
  check(agent.jvmti->AddCapabilities(&wanted), "let us walk its heap");
  if (layout.can_walk()) self_test(*jvm, jni);
  agent.adapter.emplace(*jvm, jni);
  watch_for_shutdown(*(agent.jvm = jvm.release()), finish);
  listen(JVMTI_EVENT_VM_DEATH);
  on_exit(on_exit_without_death, nullptr);
  return *agent.jvm;
}

void follow_session(const Jvm& jvm, JNIEnv* jni, Session* session) {
  const Triggers at = session ? session->settings.at : Triggers{};
  if (at.follow_collections() || at.need_a_safepoint()) start_serving_thread();
  for (const jvmtiEvent event :
       {JVMTI_EVENT_GARBAGE_COLLECTION_START, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
        JVMTI_EVENT_NATIVE_METHOD_BIND, JVMTI_EVENT_THREAD_END})
    listen(event, session);
  if (!sample_into(jvm, jni, session ? session->sites() : nullptr) && session)
    session->capture->note("there are no sites, because another agent is sampling allocations");
  if (session && session->settings.wants_collections() && !jvm.layout.full_collections)
    session->capture->note("no collection is marked as full, because of -XX:-UsePerfData");
}

void apply(const Options& options, JNIEnv* jni) {
  const Jvm& jvm = checked_jvm(jni);
  if (options.stop) {
    Session::stop();
    return follow_session(jvm, jni, nullptr);
  }
  const auto session =
      Session::start(options.settings, *agent.adapter, {options.is_from_environment});
  session->attempt([&] { follow_session(jvm, jni, session.get()); });
}

void snapshot_on_request(const std::string& path, std::string_view text, JNIEnv* jni) noexcept {
  guarded(
      [&] {
        const Options options = parse_options(text, std::nullopt);
        checked_jvm(jni);
        std::optional<TimeSettings> time = options.settings.time_settings();
        if (!time || !options.lifetime)
          return snapshot_to(path, *agent.adapter, Trigger::attach,
                             options.settings.holders.value_or(true));
        time->lifetime = options.lifetime;
        sample_time_to(path, *agent.adapter, *time);
      },
      [&](const char* reason) { tell_snap_of_failure(path.c_str(), reason); });
}

void JNICALL on_start(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread /*thread*/) {
  const std::lock_guard lock(agent.mutex);
  guarded(
      [&] {
        if (agent.at_start) apply(*agent.at_start, jni);
      },
      say_profiling_is_off);
}

void JNICALL on_death(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/) {
  agent.adapter->may_collect = false;
  finish();
}

// Only the VM's thread uses these.
std::optional<std::chrono::steady_clock::time_point> collection_start;
uint64_t full_collections = 0;

uint64_t count_full_collections() {
  const Address counter = agent.jvm->layout.full_collections;
  return counter ? load<uint64_t>(counter) : 0;
}

void JNICALL on_collection_start(jvmtiEnv* /*jvmti*/) {
  is_collecting = true;
  look_for_out_of_memory(false);
  collection_start = std::chrono::steady_clock::now();
  full_collections = count_full_collections();
}

void JNICALL on_collection_finish(jvmtiEnv* /*jvmti*/) {
  is_collecting = false;
  look_for_out_of_memory(true);
  const auto start = std::exchange(collection_start, std::nullopt);
  const std::shared_ptr<Session> session = Session::current();
  if (!start || !session) return;
  const auto pause = std::chrono::steady_clock::now() - *start;
  const std::optional<uint64_t> used = agent.jvm->layout.used_bytes();
  const bool is_full = count_full_collections() != full_collections;
  session->attempt([&] {
    session->note_collection(std::chrono::duration_cast<std::chrono::microseconds>(pause), is_full,
                             used);
    if (session->settings.at.follow_collections())
      session->follow_up({true, is_full, used.value_or(0), agent.jvm->layout.heap.limit});
  });
}

void JNICALL on_allocation(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*thread*/, jobject object,
                           jclass type, jlong size) {
  if (const std::shared_ptr<Session> session = Session::current())
    session->attempt([&] { note_allocation(*agent.jvm, jni, object, type, size); });
  else  // it has failed, or the JVM is exiting
    jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr);
}

void connect(JavaVM* vm) {
  if (agent.jvmti) return;
  if (vm->GetEnv(reinterpret_cast<void**>(&agent.jvmti), JVMTI_VERSION_11) != JNI_OK)
    throw Error("this JVM is too old, or has no JVMTI; use JDK 17, 21 or 25");
  agent.vm = vm;
  jvmtiEventCallbacks callbacks{};
  callbacks.VMInit = on_start;
  callbacks.VMDeath = on_death;
  callbacks.NativeMethodBind = on_native_method_bind;
  callbacks.ThreadEnd = on_thread_end;
  callbacks.GarbageCollectionStart = on_collection_start;
  callbacks.GarbageCollectionFinish = on_collection_finish;
  callbacks.ClassLoad = [](jvmtiEnv*, JNIEnv*, jthread, jclass) {};
  callbacks.ClassPrepare = give_methods_ids;
  callbacks.SampledObjectAlloc = on_allocation;
  check(agent.jvmti->SetEventCallbacks(&callbacks, sizeof callbacks), "send events");
}

}  // namespace

void load_at_start(JavaVM* vm, std::string_view text) {
  // `pagescope run` loads us without options, maybe after the user's own -agentpath.
  if (agent.at_start && text.empty()) return;
  agent.at_start.reset();
  if (snapshot_path(text))
    throw Error("snapshot= is for a JVM that is running; at the start, use out=");
  agent.at_start = parse_options(text, settings_from_environment());
  if (agent.at_start->is_from_environment) has_profiled_ancestor();  // while there is one thread
  connect(vm);
  listen(JVMTI_EVENT_VM_INIT);
}

void load_while_running(JavaVM* vm, std::string_view text) {
  const std::lock_guard lock(agent.mutex);
  JNIEnv* jni = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_1_8) != JNI_OK)
    throw Error("the agent was loaded by a thread that the JVM does not know");
  connect(vm);
  if (const std::optional<std::string> path = snapshot_path(text))
    snapshot_on_request(*path, text, jni);
  else
    apply(parse_options(text, std::nullopt), jni);
}

}  // namespace pagescope::gc::hotspot
