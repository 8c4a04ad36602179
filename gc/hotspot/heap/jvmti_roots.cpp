// JVMTI reports all the roots, then pops objects off a stack and reports what each refers to. Our
// own trace is several times quicker, and knows of weak references and of what JVMTI leaves out,
// so we usually abort at the first object. Only JVMTI can read the frames of a virtual thread,
// though. If there are any, we let it run, and finish at the last object that it pops.
#include "hotspot/heap/jvmti_roots.h"

#include <array>
#include <atomic>
#include <map>
#include <optional>

#include "base/proc.h"
#include "recorder/guard.h"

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
  Traversal(const Jvm& jvm, SnapshotWriter& snapshot, const Reference& first_root,
            const Pause& pause)
      : world(jvm, snapshot), snapshot_(snapshot), last_(world.heap, first_root) {
    pause.on_stop(world);
    Liveness& liveness = world.liveness.emplace(world.heap, nullptr);
    for (const Address thread : world.heap.threads()) {  // JVMTI hides some of the JVM's own
      const Address object = world.object_of_thread(thread);
      liveness.add_root(object);
      if (object) locals_[world.id_of_thread(object)];
    }
    world.each_root = [this](RootKind kind, const StoppedWorld::VisitRoot& visit) {
      for (const Address root : roots_.at(static_cast<size_t>(kind))) visit(root);
    };
    world.each_local = [this](jlong id, const StoppedWorld::VisitRoot& visit) {
      for (const Address local : locals_[id]) visit(local);
    };
    add_root(first_root);
  }

  // kAbort once everything that is alive has been marked.
  jint visit(const Reference& reference) {
    if (!reference.referrer_tag)
      add_root(reference);
    else if (world.liveness->stack_chunks.empty())
      return kAbort;
    if (last_.is_being_popped(reference)) return kAbort;
    if (last_.is_reserved(reference.object)) return last_.offer(reference);
    if (!reference.referrer_tag) return kVisit;
    if (!world.liveness->is_live(reference.object)) return kSkip;
    return checked(reference).type.has_references() ? kVisit : kSkip;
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
    world.liveness->add_root(checked(root).address);
    world.liveness->trace();
    if (root.thread_id)
      remember(locals_[locals_.count(root.thread_id) ? root.thread_id : kVirtualThreads], root);
    if (root.kind == JVMTI_HEAP_REFERENCE_THREAD) remember(RootKind::thread, root);
    if (root.kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL) remember(RootKind::jni_global, root);
  }

  void remember(RootKind kind, const Reference& root) {
    remember(roots_.at(static_cast<size_t>(kind)), root);
  }
  void remember(std::vector<Address>& roots, const Reference& root) {
    if (++remembered_ * sizeof(Address) < budget::for_detail() / 6)
      return roots.push_back(root.object);
    snapshot_.omit("there are too many roots to list, so some objects are shown as the runtime's");
  }

  SnapshotWriter& snapshot_;
  const LastObject last_;
  std::array<std::vector<Address>, 2> roots_;     // by kind
  std::map<jlong, std::vector<Address>> locals_;  // by thread
  size_t remembered_ = 0;
};

void refuse_too_many_frames(const Jvm& jvm, JNIEnv* jni) {
  constexpr uint64_t kBytesPerFrame = uint64_t{5} * 1024;
  const LocalFrame frame(jni);
  uint64_t total = 0;
  for (jthread thread : all_threads(jvm, jni))
    if (jint frames = 0; jvm.jvmti->GetFrameCount(thread, &frames) == JVMTI_ERROR_NONE)
      total += frames;
  budget::note_rss(resident_bytes().value_or(0));
  if (total * kBytesPerFrame > budget::for_detail())
    throw CannotCollect("this JVM's library has no symbol table, and without one its " +
                        std::to_string(total) +
                        " stack frames would take too much memory to read; use a JDK whose "
                        "libjvm.so is not stripped");
}

}  // namespace

void with_roots_from_jvmti(const Jvm& jvm, JNIEnv* jni, SnapshotWriter& snapshot,
                           const Pause& pause) {
  refuse_too_many_frames(jvm, jni);
  std::optional<Traversal> traversal;
  bool is_done = false;
  follow_references(jvm, nullptr, [&](const Reference& reference) {
    if (is_done) return kAbort;
    if (!traversal) {
      traversal.emplace(jvm, snapshot, reference, pause);
      return kVisit;
    }
    const jint flags = traversal->visit(reference);
    is_done = flags == kAbort;
    if (!is_done) return flags;
    traversal->world.liveness->finish();
    pause.on_marked();
    return flags;
  });
  if (!is_done) refuse_layout("JVMTI reports objects in another order");
}

}  // namespace pagescope::gc::hotspot
