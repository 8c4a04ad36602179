// An object belongs to the first root that reaches it. The order is the one in which a user can act
// on them: the program's static fields, then threads, then the JDK's static fields.
#include "hotspot/holders.h"

#include "hotspot/path_tracer.h"
#include "hotspot/type_names.h"

namespace pagescope::gc::hotspot {
namespace {

bool is_a(Heap& heap, const Loader& loader, std::string_view name) {
  return heap.classes.name_of(heap.object_at(loader.object).type.klass) == name;
}

bool is_jdks(Heap& heap, const Loader& loader) {
  return !loader.object || is_a(heap, loader, kPlatformLoader);
}

void trace_statics(Heap& heap, Address klass, PathTracer& tracer, HolderTable& table) {
  const Address mirror = heap.classes.mirror_of(klass);
  const Range slots = mirror ? heap.slots_of(heap.object_at(mirror)) : Range{};
  if (slots.start == slots.end) return;
  for (const Field& field : heap.classes.fields_of(klass)) {
    if (!field.is_static || !slots.contains(mirror + field.offset)) continue;
    if (const Address object = heap.reference_at(mirror + field.offset); tracer.is_new(object))
      tracer.trace(object, table.root(heap.classes.name_of(klass) + "." + std::string(field.name)));
  }
}

void trace_all_statics(Heap& heap, bool of_jdk, PathTracer& tracer, HolderTable& table) {
  // The JVM lists the newest first; a class that was loaded earlier is the likelier owner.
  const std::deque<Loader>& loaders = heap.classes.loaders();
  for (auto loader = loaders.rbegin(); loader != loaders.rend(); ++loader)
    if (loader->is_live && is_jdks(heap, *loader) == of_jdk)
      for (auto klass = loader->classes.rbegin(); klass != loader->classes.rend(); ++klass)
        trace_statics(heap, *klass, tracer, table);
}

// Most threads refer to the JDK's own class loaders, and none of them is to blame for those.
std::vector<Address> reserve_builtin_loaders(Heap& heap, PathTracer& tracer) {
  std::vector<Address> builtin;
  for (const Loader& loader : heap.classes.loaders()) {
    if (!loader.is_live || !tracer.is_new(loader.object)) continue;
    if (!is_a(heap, loader, kPlatformLoader) && !is_a(heap, loader, kApplicationLoader)) continue;
    tracer.reserve(loader.object);
    builtin.push_back(loader.object);
  }
  return builtin;
}

struct Thread {
  Address object;
  PathId path;
};

// Sets each running thread aside, so that what it holds does not go to whoever refers to it.
std::map<jlong, Thread> reserve_threads(StoppedWorld& world, const ThreadNames& names,
                                        PathTracer& tracer, HolderTable& table) {
  std::map<jlong, Thread> threads;
  for (const Root& root : world.roots) {
    if (root.kind != JVMTI_HEAP_REFERENCE_THREAD || !tracer.is_new(root.object)) continue;
    const Address klass = world.heap.object_at(root.object).type.klass;
    const auto id = load<jlong>(root.object + world.heap.classes.offset_of(klass, "tid"));
    const auto name = names.find(id);
    threads[id] = {root.object, table.root(name == names.end() ? "thread #" + std::to_string(id)
                                                               : "thread \"" + name->second + '"')};
    tracer.reserve(root.object);
  }
  return threads;
}

}  // namespace

ThreadNames thread_names(const Jvm& jvm, JNIEnv* jni) {
  const LocalFrame frame(jni);
  jclass thread_class = jni->FindClass("java/lang/Thread");
  check_no_exception(jni);
  jfieldID id = jni->GetFieldID(thread_class, "tid", "J");
  check_no_exception(jni);
  jint count = 0;
  Answer<jthread> threads(jvm.jvmti);
  check(jvm.jvmti->GetAllThreads(&count, &threads.value), "list its threads");
  jni->EnsureLocalCapacity(3 * count + 1);  // or -Xcheck:jni would print a warning
  check_no_exception(jni);
  ThreadNames names;
  for (jint i = 0; i < count; ++i) {
    jvmtiThreadInfo info{};
    if (jvm.jvmti->GetThreadInfo(threads.value[i], &info) != JVMTI_ERROR_NONE) continue;
    Answer<char> name(jvm.jvmti);
    name.value = info.name;
    names[jni->GetLongField(threads.value[i], id)] = info.name;
  }
  return names;
}

void write_holders(StoppedWorld& world, const ThreadNames& names, Snapshot& snapshot) {
  HolderTable table;
  PathTracer tracer(world.heap, snapshot, table);
  const std::map<jlong, Thread> threads = reserve_threads(world, names, tracer, table);
  const std::vector<Address> loaders = reserve_builtin_loaders(world.heap, tracer);
  trace_all_statics(world.heap, false, tracer, table);

  const PathId virtual_threads = table.root("virtual threads");
  for (const Root& root : world.roots) {
    if (!root.thread_id || !tracer.is_new(root.object)) continue;
    const auto thread = threads.find(root.thread_id);
    const PathId path = thread == threads.end() ? virtual_threads : thread->second.path;
    // Classes seldom keep the names of their variables, so a local goes by its type: without its
    // package, whose dots would read as fields.
    const std::string type =
        world.heap.classes.name_of(world.heap.object_at(root.object).type.klass);
    tracer.trace(root.object, table.step(path, 0, ", local " + type.substr(type.rfind('.') + 1)));
  }
  for (const auto& [id, thread] : threads) tracer.trace(thread.object, thread.path);

  trace_all_statics(world.heap, true, tracer, table);
  const PathId class_loaders = table.root("class loaders", true);
  for (const Address loader : loaders) tracer.trace(loader, class_loaders);
  const PathId native_code = table.root("JNI global references", true);
  for (const Root& root : world.roots)
    if (root.kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL && tracer.is_new(root.object))
      tracer.trace(root.object, native_code);
  table.write(snapshot);
}

}  // namespace pagescope::gc::hotspot
