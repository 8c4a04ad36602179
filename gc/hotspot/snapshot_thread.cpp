#include "hotspot/snapshot_thread.h"

#include <pthread.h>

#include <condition_variable>

#include "hotspot/recording.h"
#include "hotspot/sites.h"
#include "recorder/own_thread.h"
#include "recorder/process_memory.h"
#include "recorder/stopwatch.h"

namespace pagescope::gc::hotspot {
namespace {

using Clock = std::chrono::steady_clock;

struct Requests {
  std::mutex mutex;  // never held across a call into the JVM
  std::condition_variable changed;
  bool is_asked = false;
  const char* ride = nullptr;  // the trigger that a collection fired, until its snapshot is taken
  bool is_busy = false, is_stopped = false;
};
Requests& requests = *new Requests;  // never destroyed: the thread waits on it until the very end

// Only the VM's thread uses these.
Clock::time_point collection_start;
uint64_t full_collections = 0;
uint64_t heap_at_peak = 0, rss_at_peak = 0;

// The thread joins the JVM only once there is work, and as a daemon in the system's group, where
// a program that counts its own threads does not see it.
JNIEnv* attach(const Jvm& jvm, jobject group) {
  void* jni = nullptr;
  JavaVMAttachArgs arguments{JNI_VERSION_1_8, const_cast<char*>("pagescope"), group};
  if (jvm.vm->AttachCurrentThreadAsDaemon(&jni, &arguments) != JNI_OK)
    throw CannotCollect("the JVM has no memory for our thread");
  return static_cast<JNIEnv*>(jni);
}

void serve(const Jvm& jvm, jobject group, const char* ride) noexcept {
  const std::shared_ptr<Session> session = Session::current();
  if (!session) return;
  const auto take = [&](const SnapshotRequest& request) {
    JNIEnv* jni = attach(jvm, group);
    sample_into(jvm, jni, session->sites());  // which begin when memory runs low
    take_snapshot(jvm, jni, request);
  };
  session->serve_watcher(take);
  if (!ride) return;
  std::chrono::microseconds cost{};
  session->attempt([&] {
    try {
      const Stopwatch stopwatch(cost);
      take(session->request_for(ride));
    } catch (const CannotCollect&) {
      return;  // a later collection will do
    }
    session->note_snapshot(ride, cost);
  });
}

void serve_until_stopped(const Jvm& jvm, jobject group) noexcept {
  pthread_setname_np(pthread_self(), "pagescope");
  std::unique_lock lock(requests.mutex);
  while (true) {
    requests.changed.wait(
        lock, [] { return !requests.is_stopped && (requests.is_asked || requests.ride); });
    const char* ride = requests.ride;
    requests.is_asked = false;
    requests.is_busy = true;
    lock.unlock();
    serve(jvm, group, ride);
    lock.lock();
    if (ride) requests.ride = nullptr;
    requests.is_busy = false;
    requests.changed.notify_all();
  }
}

uint64_t count_full_collections(const Jvm& jvm) {
  return jvm.layout.full_collections ? load<uint64_t>(jvm.layout.full_collections) : 0;
}

}  // namespace

void start_snapshot_thread(const Jvm& jvm, JNIEnv* jni) {
  static bool is_started = false;
  if (is_started) return;
  const LocalFrame frame(jni);
  jint count = 0;
  Answer<jthreadGroup> groups(jvm.jvmti);
  check(jvm.jvmti->GetTopThreadGroups(&count, &groups.value), "list its thread groups");
  jobject group = jni->NewGlobalRef(groups.value[0]);
  start_own_thread([&jvm, group] { serve_until_stopped(jvm, group); });
  is_started = true;
}

void ask_for_a_moment() {
  const std::lock_guard lock(requests.mutex);
  requests.is_asked = true;
  requests.changed.notify_all();
}

void note_collection_start(const Jvm& jvm) noexcept {
  collection_start = Clock::now();
  full_collections = count_full_collections(jvm);
}

void note_collection_finish(const Jvm& jvm, Session& session) {
  if (collection_start == Clock::time_point{}) return;
  const auto pause = Clock::now() - std::exchange(collection_start, {});
  if (!session.settings.at.ride_collections()) return;
  const auto heap = load<uint64_t>(jvm.layout.heap.used_bytes);
  const bool is_full = count_full_collections(jvm) != full_collections;
  session.note_collection(std::chrono::duration_cast<std::chrono::microseconds>(pause), is_full,
                          heap);
  const uint64_t rss = resident_bytes().value_or(0);
  // The snapshot follows the collection. If that emptied the heap, RSS has yet to fall, and the
  // earlier snapshot says more about it.
  const bool may_be_peak =
      heap >= heap_at_peak - heap_at_peak / 5 || rss >= rss_at_peak + rss_at_peak / 5;
  const std::lock_guard lock(requests.mutex);
  if (requests.ride) return;
  requests.ride =
      session.trigger_for_collection({true, is_full, may_be_peak, heap, jvm.layout.heap.limit});
  if (!requests.ride) return;
  if (std::string_view(requests.ride) == "peak") {
    heap_at_peak = heap;
    rss_at_peak = rss;
  }
  requests.changed.notify_all();
}

void stop_snapshot_thread() {
  std::unique_lock lock(requests.mutex);
  requests.is_stopped = true;
  requests.changed.wait(lock, [] { return !requests.is_busy; });
}

}  // namespace pagescope::gc::hotspot
