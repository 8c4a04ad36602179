// The JVM's own events are no use here: VMDeath comes after the shutdown hooks, which may free what
// we are looking for, and asking for ResourceExhausted makes the JVM print a line.
#include "hotspot/shutdown.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string_view>

#include "hotspot/attribution/frames.h"
#include "recorder/guard.h"
#include "recorder/host/import_patch.h"
#include "recorder/session/session.h"

namespace pagescope::gc::hotspot {
namespace {

using Clock = std::chrono::steady_clock;
using NativeMethod = void(JNICALL*)(JNIEnv*, jclass);

constexpr const char* kError = "OutOfMemoryError";
constexpr auto kRecent = std::chrono::seconds(5);
// With more threads than this, one that ends is not worth asking about the others.
constexpr int kFewThreads = 64;

const Jvm* watched = nullptr;
void (*call_before_hooks)() = nullptr;
std::atomic<NativeMethod> before_halt = nullptr;
bool ends_with_last_thread = false;  // a program that embeds the JVM may attach another

std::atomic<int> spare_errors = 0;
std::atomic<Clock::time_point> last_collection{}, last_error{};

void ignore(const char* /*the snapshot is taken after the hooks instead*/) {}

// System.exit and the handler of SIGTERM call Shutdown.beforeHalt ahead of the shutdown hooks.
void JNICALL on_before_halt(JNIEnv* jni, jclass type) {
  call_before_hooks();
  before_halt.load()(jni, type);
}

bool keeps_jvm_running(JNIEnv* jni, jthread thread) {
  const LocalFrame frame(jni);
  jvmtiThreadInfo info{};
  void* has_ended = nullptr;
  if (watched->jvmti->GetThreadLocalStorage(thread, &has_ended) != JVMTI_ERROR_NONE || has_ended ||
      watched->jvmti->GetThreadInfo(thread, &info) != JVMTI_ERROR_NONE)
    return false;
  Answer<char> name(watched->jvmti);
  name.value = info.name;
  return !info.is_daemon && std::string_view(info.name) != "DestroyJavaVM";
}

// Threads that end at once are all still listed, so each leaves a mark.
bool is_last_to_end(JNIEnv* jni, jthread thread) {
  if (!keeps_jvm_running(jni, thread)) return false;
  check(watched->jvmti->SetThreadLocalStorage(thread, watched), "mark a thread");
  if (load<int>(watched->layout.thread.non_daemons) > kFewThreads) return false;
  const LocalFrame frame(jni);
  const std::vector<jthread> threads = all_threads(*watched, jni);
  return std::none_of(threads.begin(), threads.end(),
                      [&](jthread other) { return keeps_jvm_running(jni, other); });
}

// -XX:+ExitOnOutOfMemoryError tells no agent. Newer JVMs then call _exit(), which this replaces,
// and older ones exit().
[[noreturn]] void on_sudden_exit(int status) {
  if (const char* error = recent_out_of_memory(status))
    Session::finish(error, "the JVM left at once");
  _exit(status);
}

}  // namespace

void watch_for_shutdown(const Jvm& jvm, void (*before_hooks)()) {
  watched = &jvm;
  call_before_hooks = before_hooks;
  Answer<char> launcher(jvm.jvmti);
  jvm.jvmti->GetSystemProperty("sun.java.launcher", &launcher.value);
  ends_with_last_thread = launcher.value && std::string_view(launcher.value) == "SUN_STANDARD";
  if (jvm.internals) spare_errors = jvm.internals->spare_errors();
  if (jvm.layout.exits_on_out_of_memory)
    redirect_import(reinterpret_cast<const void*>(jvm.vm->functions->GetEnv), "_exit",
                    reinterpret_cast<void*>(on_sudden_exit));
}

void JNICALL on_native_method_bind(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*thread*/,
                                   jmethodID method, void* address, void** new_address) {
  guarded(
      [&] {
        Answer<char> name(jvmti);
        check(jvmti->GetMethodName(method, &name.value, nullptr, nullptr), "name a method");
        if (!jni || std::string_view(name.value) != "beforeHalt") return;
        jclass type = nullptr;
        check(jvmti->GetMethodDeclaringClass(method, &type), "name a method");
        if (class_name(*watched, type) != "java.lang.Shutdown") return;
        before_halt = reinterpret_cast<NativeMethod>(address);
        *new_address = reinterpret_cast<void*>(on_before_halt);
      },
      ignore);
}

void JNICALL on_thread_end(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  guarded(
      [&] {
        if (ends_with_last_thread && is_last_to_end(jni, thread)) call_before_hooks();
      },
      ignore);
}

// The JVM throws just after a collection that freed too little. Once it has used up its spare
// errors, a heap that a collection leaves all but full is the only sign.
void look_for_out_of_memory(bool is_end_of_collection) noexcept {
  if (!watched->internals) return;
  const int spare = watched->internals->spare_errors();
  if (spare_errors.exchange(spare) != spare)
    last_error =
        last_collection.load() == Clock::time_point{} ? Clock::now() : last_collection.load();
  if (!is_end_of_collection) return;
  last_collection = Clock::now();
  // A survivor space of Serial and Parallel, up to a ninth of the heap, is always empty.
  const Layout& layout = watched->layout;
  if (spare <= 0 && layout.used_bytes() > layout.heap.limit / 10 * (layout.spaces.empty() ? 9 : 8))
    last_error = Clock::now();
}

const char* recent_out_of_memory(int exit_status) {
  constexpr int kOutOfMemoryStatus = 3;
  if (watched->layout.exits_on_out_of_memory && exit_status == kOutOfMemoryStatus) return kError;
  look_for_out_of_memory(false);
  const Clock::time_point error = last_error;
  return error != Clock::time_point{} && Clock::now() - error < kRecent ? kError : nullptr;
}

}  // namespace pagescope::gc::hotspot
