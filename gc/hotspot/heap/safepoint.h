// Stops the world without collecting, and finds what is alive.
#pragma once

#include <functional>
#include <optional>

#include "hotspot/heap/liveness.h"
#include "hotspot/layout/jvm.h"

namespace pagescope::gc::hotspot {

enum class RootKind : uint8_t { thread, jni_global };

// In place of a thread's id.
constexpr jlong kVirtualThreads = 0;

struct StoppedWorld {
  using VisitRoot = std::function<void(Address object)>;

  StoppedWorld(const Jvm& jvm, SnapshotWriter& snapshot)
      : heap(jvm.layout, &snapshot), internals(jvm.internals ? &*jvm.internals : nullptr) {}

  Address object_of_thread(Address thread) const {
    return heap.memory.object_of_handle(thread + heap.layout.thread.object);
  }
  jlong id_of_thread(Address object) {
    return load<jlong>(object + heap.classes.offset_of(heap.object_at(object).type.klass, "tid"));
  }

  Heap heap;
  const Internals* const internals;
  std::optional<Liveness> liveness;  // reset it to get its memory back
  std::function<void(RootKind, const VisitRoot&)> each_root;
  std::function<void(jlong thread_id, const VisitRoot&)> each_local;
};

// Both run on the VM's thread, within one safepoint, and must not call the JVM.
struct Pause {
  std::function<void(StoppedWorld&)> on_stop;  // before marking takes its memory
  std::function<void()> on_marked;
};

void with_stopped_world(const Jvm& jvm, JNIEnv* jni, SnapshotWriter& snapshot, const Pause& pause);

}  // namespace pagescope::gc::hotspot
