// An object belongs to the first root that reaches it. The order is the one in which a user can act
// on them: the program's static fields, then threads, then the JDK's static fields.
#include "hotspot/attribution/holders.h"

#include <deque>
#include <set>

#include "hotspot/attribution/graph.h"
#include "hotspot/layout/type_names.h"

namespace pagescope::gc::hotspot {
namespace {

class Holders {
 public:
  Holders(StoppedWorld& world, const ThreadNames& names, HolderSink& sink)
      : world_(world), heap_(world.heap), names_(names), tracer_(graph_, reached_, sink) {}

  void trace() {
    reserve_threads();
    reserve_builtin_loaders();
    trace_all_statics(false);
    // Compiled code also holds the arrays inside its collections, which would make poor names.
    trace_locals(false);
    trace_locals(true);
    for (const auto& [id, object] : threads_) tracer_.trace(object, {name_of_thread(id)});
    trace_all_statics(true);
    for (const Address loader : builtin_loaders_)
      tracer_.trace(loader, {"class loaders", {}, true});
    world_.each_root(RootKind::jni_global, [&](const Root& root) {
      if (tracer_.is_new(root.object))
        tracer_.trace(root.object, {"JNI global references", {}, true});
    });
    tracer_.finish();
  }

 private:
  std::string class_name_of(Address object) {
    return heap_.classes.name_of(heap_.object_at(object).type.klass);
  }

  std::string name_of_thread(jlong id) const {
    if (!threads_.count(id)) return "virtual threads";
    const auto name = names_.find(id);
    return name == names_.end() ? "thread #" + std::to_string(id)
                                : "thread \"" + name->second + '"';
  }

  // Sets each running thread aside, so that what it holds does not go to whoever refers to it.
  void reserve_threads() {
    const jlong newest_named = names_.empty() ? 0 : names_.rbegin()->first;
    world_.each_root(RootKind::thread, [&](const Root& root) {
      if (!tracer_.is_new(root.object)) return;
      const jlong id = world_.id_of_thread(root.object);
      if (!names_.count(id) && id < newest_named) return void(hidden_threads_.insert(id));
      threads_[id] = root.object;
      tracer_.reserve(root.object);
    });
  }

  // Most threads refer to the JDK's own class loaders, and none of them is to blame for those.
  void reserve_builtin_loaders() {
    heap_.classes.each_loader([&](const Loader& loader) {
      const Address object = heap_.classes.object_of(loader);
      if (!loader.is_live || !tracer_.is_new(object)) return;
      const std::string name = class_name_of(object);
      if (name != kPlatformLoader && name != kApplicationLoader) return;
      tracer_.reserve(object);
      builtin_loaders_.push_back(object);
    });
  }

  void trace_statics(Address klass) {
    const Address mirror = heap_.classes.mirror_of(klass);
    const Range slots = mirror ? heap_.slots_of(heap_.object_at(mirror)) : Range{};
    if (slots.start == slots.end) return;
    for (const Field& field : heap_.classes.fields_of(klass)) {
      if (!field.is_static || !slots.contains(mirror + field.offset)) continue;
      if (const Address object = heap_.reference_at(mirror + field.offset); tracer_.is_new(object))
        tracer_.trace(object, {heap_.classes.name_of(klass) + "." + std::string(field.name)});
    }
  }

  // A class that was loaded earlier is the likelier owner.
  void trace_all_statics(bool of_jdk) {
    heap_.classes.each_loader([&](const Loader& loader) {
      if (!loader.is_live) return;
      const Address object = heap_.classes.object_of(loader);
      if ((!object || class_name_of(object) == kPlatformLoader) != of_jdk) return;
      std::deque<Address> classes;
      heap_.classes.each_class(loader, [&](Address klass) { classes.push_front(klass); });
      for (const Address klass : classes) trace_statics(klass);
    });
  }

  void trace_locals(bool arrays) {
    world_.each_root(RootKind::local, [&](const Root& root) {
      if (!tracer_.is_new(root.object) || hidden_threads_.count(root.thread_id)) return;
      if (heap_.object_at(root.object).type.is_array() != arrays) return;
      // Classes seldom keep the names of their variables, so a local goes by its type: without its
      // package, whose dots would read as fields.
      const std::string type = class_name_of(root.object);
      if (type == "jdk.internal.vm.Continuation" || type == "java.lang.Class") return;
      tracer_.trace(root.object, {name_of_thread(root.thread_id),
                                  ", local " + type.substr(type.rfind('.') + 1)});
    });
  }

  StoppedWorld& world_;
  Heap& heap_;
  const ThreadNames& names_;
  Graph graph_{heap_, world_.internals};
  AddressSet reached_;
  Tracer<Graph> tracer_;
  std::map<jlong, Address> threads_;
  std::set<jlong> hidden_threads_;  // the JVM's own, which JVMTI does not list
  std::vector<Address> builtin_loaders_;
};

}  // namespace

ThreadNames thread_names(const Jvm& jvm, JNIEnv* jni) {
  const LocalFrame frame(jni);
  jclass thread_class = jni->FindClass("java/lang/Thread");
  check_no_exception(jni);
  jfieldID id = jni->GetFieldID(thread_class, "tid", "J");
  check_no_exception(jni);
  ThreadNames names;
  for (jthread thread : all_threads(jvm, jni)) {
    jvmtiThreadInfo info{};
    if (jvm.jvmti->GetThreadInfo(thread, &info) != JVMTI_ERROR_NONE) continue;
    Answer<char> name(jvm.jvmti);
    name.value = info.name;
    names[jni->GetLongField(thread, id)] = info.name;
  }
  return names;
}

void trace_holders(StoppedWorld& world, const ThreadNames& names, HolderSink& sink) {
  Holders(world, names, sink).trace();
}

}  // namespace pagescope::gc::hotspot
