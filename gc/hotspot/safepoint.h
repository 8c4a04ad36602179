// Stops the world without collecting, and finds what is alive.
#pragma once

#include <functional>
#include <vector>

#include "hotspot/jvm.h"
#include "hotspot/liveness.h"

namespace pagescope::gc::hotspot {

struct Root {
  jvmtiHeapReferenceKind kind;
  Address object;
  jlong thread_id;  // of a root on a stack
};

struct StoppedWorld {
  explicit StoppedWorld(const Layout& layout) : heap(layout) {}

  Heap heap;
  Liveness liveness{heap};
  std::vector<Root> roots;
};

// Both run on the VM's thread, within one safepoint, and must not call the JVM. `on_stop` comes
// first, before the trace takes its memory.
void with_stopped_world(const Jvm& jvm, const std::function<void(Heap&)>& on_stop,
                        const std::function<void(StoppedWorld&)>& on_traced);

}  // namespace pagescope::gc::hotspot
