#include "ruby/attribution/holders.h"

#include <algorithm>
#include <set>

#include "recorder/tracing/tracer.h"
#include "ruby/attribution/roots.h"

namespace pagescope::gc::ruby {
namespace {

// Everything is reachable through these, so they would hold it all. Their own roots come by name.
bool is_barrier(Value object) {
  const Kind kind = kind_of(object);
  if (kind == kClass || kind == kModule || kind == kIncludedClass) return true;
  if (kind == kImemo) {
    static const std::set<std::string> kLeadToLocals{"(imemo env)", "(imemo svar)", "(imemo ifunc)",
                                                     "(imemo memo)", "(imemo fields)"};
    return !kLeadToLocals.count(vm.type_name(object));
  }
  if (kind != kData || !class_word_of(object)) return false;
  const Value real = rb_class_real(class_word_of(object));
  return real == rb_cThread || real == rb_cRactor || vm.type_name(object) == "RubyVM";
}

class Graph {
 public:
  struct Shape {
    pagescope_name name;
    bool is_barrier;
    std::vector<Id> variables{};  // as they were met
  };

  Graph(Marked& marked, const NameOf& name_of, bool may_be_unswept)
      : marked_(marked), name_of_(name_of), may_be_unswept_(may_be_unswept) {}

  static uint64_t type_of(Value object) { return vm.type_key(object); }
  static bool folds(Value /*object*/) { return true; }
  static bool is_leaf(Value object) { return is_barrier(object); }
  Shape shape_of(Value object) const { return {name_of_(object), is_barrier(object)}; }

  void visit(Value object, uint32_t /*piece*/, Place<Shape>& place, Tracer<Graph>& tracer) {
    if (place.shape.is_barrier) return;
    if (is_counted(object)) count(object, place, tracer);  // else it is newer than the collection
    const Kind kind = kind_of(object);
    if (kind == kObject) return reach_variables(object, place, tracer);
    const auto elements = [] { return HolderTable::kElements; };
    const bool has_elements = kind == kArray || kind == kHash;
    reach_all_from(object, has_elements ? tracer.step(place, 0, elements) : place.path, tracer);
  }

  void reach_all_from(Value object, PathId path, Tracer<Graph>& tracer) {
    // Threads and fibers mark whatever their stacks seem to point to, and that may be a dead
    // object whose parts have been swept.
    const bool may_guess = may_be_unswept_ && kind_of(object) == kData;
    auto reach = [&](Value child) {
      if (vm.is_object(child) && (!may_guess || is_counted(child))) tracer.reach(child, path);
    };
    std::pair<decltype(reach)&, Relay> call{reach, {}};
    const auto on_child = [](Value child, void* data) {
      auto& self = *static_cast<decltype(call)*>(data);
      self.second.run([&] { self.first(child); });
    };
    rb_objspace_reachable_objects_from(object, on_child, &call);
    call.second.rethrow();
  }

 private:
  static constexpr size_t kMostKnownVariables = 256;

  bool is_counted(Value object) { return marked_.bits.contains(Marked::counted_bit(object)); }

  void count(Value object, Place<Shape>& place, Tracer<Graph>& tracer) {
    const uint64_t page = vm.page_of(object);
    tracer.count(place, page, 0);
    const uint32_t* slot_size = may_have_data(object) ? marked_.slot_sizes.find(page) : nullptr;
    if (const Data data = slot_size ? data_of(object, *slot_size) : Data(); data.bytes)
      tracer.count_data(place, place.shape.name, data.page, data.bytes);
  }

  static void reach_variables(Value object, Place<Shape>& place, Tracer<Graph>& tracer) {
    std::vector<Id>& known = place.shape.variables;
    for_each_entry(rb_ivar_foreach, object, [&](Id name, Value child) {
      if (!vm.is_object(child)) return;
      const auto label = [&] {
        const char* text = rb_id2name(name);
        return text ? std::string(".") + text : "";
      };
      const size_t index = std::find(known.begin(), known.end(), name) - known.begin();
      if (index == kMostKnownVariables) return tracer.reach(child, tracer.step(place, label()));
      if (index == known.size()) known.push_back(name);
      tracer.reach(child, tracer.step(place, 1 + index, label));
    });
  }

  Marked& marked_;
  const NameOf& name_of_;
  const bool may_be_unswept_;
};

}  // namespace

void trace_holders(Marked& marked, const NameOf& name_of, HolderSink& sink, bool may_be_unswept) {
  Graph graph(marked, name_of, may_be_unswept);
  Tracer<Graph> tracer(graph, marked.bits, sink);
  const VisitRoot trace_named = [&](std::string_view prefix, Id name, Value value) {
    if (tracer.is_new(value) && !is_barrier(value))
      tracer.trace(value, {std::string(prefix) + rb_id2name(name)});
  };
  if (!without_raising([&] { for_each_named_root(marked, trace_named); })) throw std::bad_alloc();
  const auto trace_thread = [&](Value thread, const char* name) {
    tracer.trace_with({name, "", true},
                      [&](PathId path) { graph.reach_all_from(thread, path, tracer); });
  };
  trace_thread(rb_thread_main(), "main thread");
  for (const Value thread : marked.threads) trace_thread(thread, "other threads");
  tracer.finish();
}

bool has_holder(Marked& marked, Value object) {
  return marked.bits.contains(object) && !is_barrier(object);
}

}  // namespace pagescope::gc::ruby
