// JVMTI reports all the roots, then pops objects off a stack and reports what each refers to. Our
// own trace is several times quicker, and knows of weak references and of what JVMTI leaves out,
// so we usually abort at the first object. Only JVMTI can read the frames of a virtual thread,
// though. If there are any, we let it run, and finish at the last object that it pops.
#include "hotspot/safepoint.h"

#include <atomic>
#include <optional>

namespace pagescope::gc::hotspot {
namespace {

constexpr jint kSkip = 0;
constexpr jint kVisit = JVMTI_VISIT_OBJECTS;
constexpr jint kAbort = JVMTI_VISIT_ABORT;

// No callback says that it is the last, so we arrange for one. The first root is a thread of the
// JVM's own, and lies at the bottom of the stack. Once it is popped, its class takes that place, as
// long as neither is pushed at any other time.
class LastObject {
 public:
  LastObject(Heap& heap, const Reference& first_root)
      : first_(first_root.object),
        last_(heap.classes.mirror_of(heap.object_at(first_).type.klass)) {
    *first_root.tag = first_tag_;
  }

  bool is_reserved(Address object) const { return object == first_ || object == last_; }
  bool is_being_popped(const Reference& reference) const {
    return reference.referrer_tag && *reference.referrer_tag == first_tag_ + 1;
  }
  jint offer(const Reference& reference) const {
    if (reference.kind != JVMTI_HEAP_REFERENCE_CLASS || *reference.referrer_tag != first_tag_)
      return kSkip;
    *reference.tag = first_tag_ + 1;
    return kVisit;
  }

 private:
  static inline std::atomic<jlong> tags_ = 1;  // earlier traversals leave theirs behind

  const Address first_, last_;
  const jlong first_tag_ = tags_.fetch_add(2);
};

class Traversal {
 public:
  Traversal(const Layout& layout, const Reference& first_root)
      : world(layout), last_(world.heap, first_root) {
    add_root(first_root);
  }

  // kAbort once everything that is alive has been marked.
  jint visit(const Reference& reference) {
    if (!reference.referrer_tag) {
      add_root(reference);
      if (has_traced_) world.liveness.trace_from(reference.object);
    } else if (!std::exchange(has_traced_, true)) {
      trace_from_roots();
      if (!world.liveness.has_stack_chunks()) return kAbort;
    }
    if (last_.is_being_popped(reference)) return kAbort;
    if (last_.is_reserved(reference.object)) return last_.offer(reference);
    if (!reference.referrer_tag) return kVisit;
    if (!world.liveness.is_live(reference.object)) return kSkip;
    const Class& type = checked(reference).type;
    return type.references.empty() && type.kind != Class::Kind::references ? kSkip : kVisit;
  }

  StoppedWorld world;

 private:
  Object checked(const Reference& reference) {
    const Object object = world.heap.object_at(reference.object);
    if (object.size != reference.size)
      refuse_layout("a " + world.heap.classes.name_of(object.type.klass) + " has another size");
    return object;
  }

  void add_root(const Reference& root) {
    world.roots.push_back({root.kind, checked(root).address, root.thread_id});
  }

  void trace_from_roots() {
    for (const Root& root : world.roots) world.liveness.trace_from(root.object);
    Heap& heap = world.heap;
    for (const Address thread : heap.threads())  // JVMTI hides some of the JVM's own
      world.liveness.trace_from(heap.memory.object_of_handle(thread + heap.layout.thread.object));
  }

  const LastObject last_;
  bool has_traced_ = false;
};

}  // namespace

void with_stopped_world(const Jvm& jvm, const std::function<void(Heap&)>& on_stop,
                        const std::function<void(StoppedWorld&)>& on_traced) {
  std::optional<Traversal> traversal;
  bool is_done = false;
  follow_references(jvm, [&](const Reference& reference) {
    if (is_done) return kAbort;
    if (!traversal) {
      on_stop(traversal.emplace(jvm.layout, reference).world.heap);
      return kVisit;
    }
    const jint flags = traversal->visit(reference);
    is_done = flags == kAbort;
    if (is_done) on_traced(traversal->world);
    return flags;
  });
  if (!is_done) refuse_layout("JVMTI reports objects in another order");
}

}  // namespace pagescope::gc::hotspot
