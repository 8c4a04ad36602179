// Names the roots, in the order in which a user can act on them: the program's static fields, then
// threads, then the JDK's static fields.
#include "hotspot/attribution/holders.h"

#include <deque>

#include "hotspot/attribution/graph.h"
#include "hotspot/layout/type_names.h"
#include "recorder/tracing/tracer.h"

namespace pagescope::gc::hotspot {
namespace {

class Holders {
 public:
  Holders(StoppedWorld& world, const Threads& threads, HolderSink& sink)
      : world_(world),
        heap_(world.heap),
        known_(threads),
        tracer_(graph_, reached_, sink, {&crew_}) {}

  void trace() {
    group_threads();
    list_builtin_loaders();
    tracer_.run([&] {
      // Reserved first, or what they hold would be charged to whoever refers to them.
      for (const std::vector<Running>& alike : threads_)
        for (const Running& thread : alike) tracer_.reserve(thread.object);
      for (const Address loader : builtin_loaders_) tracer_.reserve(loader);

      trace_all_statics(false);
      for (const std::vector<Running>& alike : threads_) trace_threads(alike);
      trace_locals(kVirtualThreads, {"virtual threads"});
      trace_all_statics(true);
      for (const Address loader : builtin_loaders_)
        tracer_.trace_reserved(loader, {"class loaders", {}, true});
      world_.each_root(RootKind::jni_global, [&](Address object) {
        if (tracer_.matters(object)) tracer_.trace(object, {"JNI global references", {}, true});
      });
      if (!tracer_.is_surveying()) trace_the_rest();
    });
  }

 private:
  struct Running {
    jlong id;
    Address object;
    Thread facts;
  };

  // The oldest come first.
  void group_threads() {
    const jlong newest_known = known_.empty() ? 0 : known_.rbegin()->first;
    std::map<jlong, Address> by_id;
    world_.each_root(RootKind::thread, [&](Address object) {
      if (object) by_id[world_.id_of_thread(object)] = object;
    });
    std::map<std::string, size_t> index_of_pattern;
    for (const auto& [id, object] : by_id) {
      const auto known = known_.find(id);
      if (known == known_.end() && id < newest_known) continue;  // the JVM's own, which it hides
      Thread facts = known == known_.end() ? Thread{} : known->second;
      facts.name =
          known == known_.end() ? "thread #" + std::to_string(id) : "thread \"" + facts.name + '"';
      const auto [entry, is_new] =
          index_of_pattern.try_emplace(without_numbers(facts.name), threads_.size());
      if (is_new) threads_.emplace_back();
      threads_[entry->second].push_back({id, object, std::move(facts)});
    }
  }

  // Most threads refer to the JDK's own class loaders, and none of them is to blame for those.
  void list_builtin_loaders() {
    heap_.classes.each_loader([&](const Loader& loader) {
      const Address object = loader.is_live() ? heap_.classes.object_of(loader) : 0;
      if (!object || heap_.classes.loader_of_object(object) != &loader) return;
      const std::string name = heap_.class_name_of(object);
      if (name == kPlatformLoader || name == kApplicationLoader) builtin_loaders_.push_back(object);
    });
  }

  // A class that was loaded earlier is the likelier owner.
  void trace_all_statics(bool of_jdk) {
    heap_.classes.each_loader([&](const Loader& loader) {
      if (!loader.is_live() || loader.is_spare) return;
      const Address object = heap_.classes.object_of(loader);
      if ((!object || heap_.class_name_of(object) == kPlatformLoader) != of_jdk) return;
      std::deque<Address> classes;
      heap_.classes.each_class(loader, [&](Address klass) { classes.push_front(klass); });
      for (const Address klass : classes) trace_statics(klass);
    });
  }

  void trace_statics(Address klass) {
    if (lists_cleaners(heap_, klass)) return void(cleaner_lists_.insert(klass));
    heap_.each_static(klass, [&](std::string_view field, Address object) {
      if (tracer_.is_surveying()) graph_.note_static(klass, field, object);
      if (tracer_.matters(object))
        tracer_.trace(object, {heap_.classes.name_of(klass) + '.' + std::string(field)});
    });
  }

  void trace_threads(const std::vector<Running>& alike) {
    const Group group{without_numbers(alike.front().facts.name),
                      static_cast<uint32_t>(alike.size()), format::branch_kind::kThreads};
    const Group* const all = alike.size() > 1 ? &group : nullptr;
    for (const auto& [id, object, facts] : alike) {
      trace_locals(id, {facts.name, {}, false, all, facts.whereabouts.get()});
      tracer_.trace_reserved(object, {facts.name, {}, false, all});
    }
  }

  // Compiled code also holds the arrays inside its collections, which would make poor names.
  void trace_locals(jlong thread, RootName root) {
    for (const bool arrays : {false, true}) {
      world_.each_local(thread, [&](Address object) {
        if (!tracer_.matters(object) || heap_.object_at(object).type.is_array() != arrays) return;
        // Classes seldom keep the names of their variables, so a local goes by its type: without
        // its package, whose dots would read as fields.
        const std::string type = heap_.class_name_of(object);
        if (type == "jdk.internal.vm.Continuation" || type == "java.lang.Class") return;
        const std::string step = ", local " + type.substr(type.rfind('.') + 1);
        root.step = step;
        tracer_.trace(object, root);
      });
    }
  }

  // What only such a list keeps is dead, and waits to be finalized or cleaned.
  void trace_cleaner_list(Address klass) {
    const std::vector<Field> fields = heap_.classes.fields_of(klass);  // its own come first
    const auto next = std::find_if(fields.begin(), fields.end(),
                                   [](const Field& field) { return field.name == "next"; });
    heap_.each_static(klass, [&](std::string_view field, Address object) {
      if (next == fields.end() || heap_.object_at(object).type.klass != klass) return;
      const std::string name = heap_.classes.name_of(klass) + '.' + std::string(field);
      // One that is being removed points to itself.
      for (Address before = 0; object && object != before;
           before = std::exchange(object, heap_.reference_at(object + next->offset)))
        if (tracer_.is_new(object))
          tracer_.trace(object, {name, {}, false, nullptr, nullptr, true});
    });
  }

  void trace_the_rest() {
    for (const Address klass : cleaner_lists_) trace_cleaner_list(klass);
    heap_.classes.each_loader([&](const Loader& loader) {
      if (const Address object = loader.is_spare ? heap_.classes.object_of(loader) : 0;
          tracer_.is_new(object))
        tracer_.trace(object,
                      {"class loaders that the JVM keeps", {}, false, nullptr, nullptr, true});
    });
    for (const Group& group : loaders_.generated_classes()) tracer_.mention(group);
  }

  StoppedWorld& world_;
  Heap& heap_;
  const Threads& known_;
  const Loaders loaders_{heap_};
  Graph graph_{heap_, world_.internals, loaders_};
  AddressSet reached_;
  Crew crew_;
  Tracer<Graph> tracer_;
  std::vector<std::vector<Running>> threads_;  // those with like names together
  std::vector<Address> builtin_loaders_;
  std::set<Address> cleaner_lists_;  // the classes that have them
};

}  // namespace

void trace_holders(StoppedWorld& world, const Threads& threads, HolderSink& sink) {
  Holders(world, threads, sink).trace();
}

}  // namespace pagescope::gc::hotspot
