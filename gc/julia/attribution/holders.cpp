#include "julia/attribution/holders.h"

#include <unordered_set>

#include "julia/attribution/graph.h"
#include "julia/attribution/roots.h"
#include "julia/heap/memory_ledger.h"

namespace pagescope::gc::julia {
namespace {

class Roots {
 public:
  Roots(const Runtime& julia, HeapWalk& walk, HolderSink& sink)
      : julia_(julia), walk_(walk), graph_(julia, walk), tracer_(graph_, reached_, sink) {}

  void trace_all() {
    graph_.modules = {julia_.builtin.main, julia_.builtin.base};
    trace_modules(true);
    for (const Address root : walk_.live_roots())
      if (julia_.type_of(root) == julia_.builtin.method) trace_method(root);
    trace_modules(false);
    const Address main_task = julia_.thread.root_task(julia_.threads()[0]);
    trace_task(main_task, "main task");
    for (const Address root : walk_.live_roots())
      if (julia_.type_of(root) == julia_.builtin.task && root != main_task)
        trace_task(root, task_name(root));
    trace_modules(false);  // those that only a task refers to
    for_each_awaiting_finalizer(julia_, [&](Address object) {
      if (is_worth_tracing(object)) tracer_.trace(object, {"(awaiting finalizers)", "", true});
    });
    tracer_.finish();
  }

 private:
  static constexpr size_t kMostTypeNames = 1000;

  bool is_worth_tracing(Address object) {
    return tracer_.is_new(object) && !graph_.has_nothing_to_add(object);
  }

  Address top_of(Address module) const {
    while (module != julia_.builtin.base && module != julia_.builtin.core &&
           julia_.module.parent(module) != module)
      module = julia_.module.parent(module);
    return module;
  }

  void trace_modules(bool only_main) {
    // Tracing a module adds those that it refers to.
    for (size_t i = 0; i < graph_.modules.size(); ++i) {  // NOLINT(modernize-loop-convert)
      const Address module = graph_.modules[i];
      if (only_main && top_of(module) != julia_.builtin.main) continue;
      if (!traced_modules_.insert(module).second) continue;
      const std::string prefix = module_name(julia_, module) + '.';
      for_each_global(julia_, module, [&](Address name, Address value) {
        if (is_worth_tracing(value)) tracer_.trace(value, {prefix + julia_.text_of(name)});
      });
    }
  }

  // A method keeps what it captured from a `let`, or had interpolated, among its own roots.
  void trace_method(Address method) {
    const Address module = julia_.method.module(method);
    const Address roots = julia_.method.roots(method);
    if (!module || !is_worth_tracing(roots)) return;
    const char* name = julia_.text_of(julia_.method.name(method));
    tracer_.trace(roots, {"method " + module_name(julia_, module) + '.' + name, "", true});
  }

  const std::string& name_of_type(Address object) {
    if (type_names_.size() > kMostTypeNames) type_names_.clear();
    const auto [known, is_new] = type_names_.try_emplace(tag_of(object));
    if (is_new) known->second = type_name(julia_, tag_of(object), Spelling::usual);
    return known->second;
  }

  // Tasks that run the same function are one holder.
  std::string task_name(Address task) {
    const Address function = julia_.task.function(task);
    const std::string name = function ? name_of_type(function) : "Nothing";
    if (name == "Nothing") return "task (other)";
    const size_t start = name.rfind("typeof(", 0) == 0 ? 7 : 0;
    return "task " + name.substr(start, name.find_first_of(start ? ")" : "{") - start);
  }

  void trace_task(Address task, const std::string& name) {
    if (tracer_.is_new(task)) tracer_.trace(task, {name});
    for (size_t i = 0; i < task_fields_.size(); ++i)
      if (const Address value = load(task + task_fields_[i]); is_worth_tracing(value))
        tracer_.trace(value, {name, label_of_reference(julia_, julia_.builtin.task, i)});
    // Compiled code does not keep the names of its variables, so a local goes by its type.
    for (const Address local : locals_of(julia_, task))
      if (is_worth_tracing(local)) tracer_.trace(local, {name, ", local " + name_of_type(local)});
  }

  const Runtime& julia_;
  HeapWalk& walk_;
  Graph graph_;
  AddressSet reached_;
  Tracer<Graph> tracer_;
  const std::vector<uint32_t> task_fields_ = references_of(julia_, julia_.builtin.task);
  std::unordered_set<Address> traced_modules_;
  std::unordered_map<Address, std::string> type_names_;
};

}  // namespace

void trace_holders(const Runtime& julia, HeapWalk& walk, HolderSink& sink) {
  Roots(julia, walk, sink).trace_all();
}

}  // namespace pagescope::gc::julia
