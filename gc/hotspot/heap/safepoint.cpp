// JVMTI stops the world for us when it is asked what one object refers to. At its first answer we
// take over, and get the roots from the JVM itself.
#include "hotspot/heap/safepoint.h"

#include <map>

#include "hotspot/heap/jvmti_roots.h"

namespace pagescope::gc::hotspot {
namespace {

// The frames of a thread that carries a virtual one are taken to be that one's.
std::multimap<jlong, Address> threads_by_id(StoppedWorld& world) {
  Heap& heap = world.heap;
  const std::optional<Offset> mounted = heap.layout.thread.mounted;
  std::multimap<jlong, Address> threads;
  for (const Address thread : heap.threads()) {
    const Address object = world.object_of_thread(thread);
    const bool is_own =
        object && (!mounted || heap.memory.object_of_handle(thread + *mounted) == object);
    threads.emplace(is_own ? world.id_of_thread(object) : kVirtualThreads, thread);
  }
  return threads;
}

void each_parked_local(StoppedWorld& world, const std::deque<Address>& stack_chunks,
                       const StoppedWorld::VisitRoot& visit) {
  Heap& heap = world.heap;
  for (const Address chunk : stack_chunks)
    world.internals->each_of_stack_chunk(chunk, heap.class_at(chunk).klass, [&](Address local) {
      // A chunk also refers to the thread's earlier frames, and to its Continuation.
      const Class type = heap.object_at(local).type;
      if (type.kind != Class::Kind::stack_chunk) visit(local);
    });
}

void trace_liveness(StoppedWorld& world) {
  const Heap& heap = world.heap;
  const Internals& internals = *world.internals;
  Liveness& liveness = world.liveness.emplace(world.heap, world.internals);
  const Internals::Visit trace = [&](Address root) { liveness.add_root(root); };
  for (const Address thread : heap.threads()) {
    trace(world.object_of_thread(thread));
    if (const std::optional<Offset> mounted = heap.layout.thread.mounted)
      trace(heap.memory.object_of_handle(thread + *mounted));
    internals.each_of_thread(thread, trace);
  }
  internals.each_of_permanent_loaders(trace);
  internals.each_jni_global(heap.memory, trace);
  internals.each_vm_global(heap.memory, trace);
  liveness.finish();
}

void use_pause(StoppedWorld& world, const Pause& pause) {
  pause.on_stop(world);
  trace_liveness(world);
  const std::deque<Address> stack_chunks = std::move(world.liveness->stack_chunks);
  world.each_root = [&](RootKind kind, const StoppedWorld::VisitRoot& visit) {
    if (kind == RootKind::jni_global)
      return world.internals->each_jni_global(world.heap.memory, visit);
    for (const Address thread : world.heap.threads()) visit(world.object_of_thread(thread));
  };
  std::optional<std::multimap<jlong, Address>> threads;
  world.each_local = [&](jlong id, const StoppedWorld::VisitRoot& visit) {
    if (!threads) threads = threads_by_id(world);
    for (auto [next, end] = threads->equal_range(id); next != end; ++next)
      world.internals->each_of_thread(next->second, visit);
    if (id == kVirtualThreads) each_parked_local(world, stack_chunks, visit);
  };
  pause.on_marked();
}

}  // namespace

void with_stopped_world(const Jvm& jvm, JNIEnv* jni, SnapshotWriter& snapshot, const Pause& pause) {
  if (!jvm.internals) return with_roots_from_jvmti(jvm, jni, snapshot, pause);

  const LocalFrame frame(jni);
  jthread self = nullptr;
  check(jvm.jvmti->GetCurrentThread(&self), "name our thread");
  bool is_done = false;
  follow_references(jvm, self, [&](const Reference& first) {
    if (std::exchange(is_done, true)) return JVMTI_VISIT_ABORT;
    StoppedWorld world(jvm, snapshot);
    if (world.heap.object_at(first.object).size != first.size)
      refuse_layout("a class object has another size");
    use_pause(world, pause);
    return JVMTI_VISIT_ABORT;
  });
  if (!is_done) refuse_layout("JVMTI reports no class for a thread");
}

}  // namespace pagescope::gc::hotspot
