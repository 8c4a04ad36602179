#include "julia/holders.h"

#include <unordered_set>

#include "julia/memory_ledger.h"
#include "julia/roots.h"
#include "julia/tracer.h"

namespace pagescope::gc::julia {
namespace {

class Roots {
 public:
  Roots(const Runtime& julia, HeapWalk& walk, HolderTable& table)
      : julia_(julia), walk_(walk), table_(table), tracer_(julia, walk, table) {}

  void trace_all() {
    tracer_.modules = {julia_.builtin.main, julia_.builtin.base};
    trace_modules(true);
    for (const Address method : walk_.live_methods()) trace_method(method);
    trace_modules(false);
    const Address main_task = julia_.thread.root_task(julia_.threads()[0]);
    trace_task(main_task, "main task");
    for (const Address task : walk_.live_tasks())
      if (task != main_task) trace_task(task, task_name(task));
    trace_modules(false);  // those that only a task refers to
    const PathId finalizers = table_.root("(awaiting finalizers)", true);
    for (const Address object : awaiting_finalizers(julia_)) tracer_.trace(object, finalizers);
  }

 private:
  Address top_of(Address module) const {
    while (module != julia_.builtin.base && module != julia_.builtin.core &&
           julia_.module.parent(module) != module)
      module = julia_.module.parent(module);
    return module;
  }

  void trace_modules(bool only_main) {
    // Tracing a module adds those that it refers to.
    for (size_t i = 0; i < tracer_.modules.size(); ++i) {  // NOLINT(modernize-loop-convert)
      const Address module = tracer_.modules[i];
      if (only_main && top_of(module) != julia_.builtin.main) continue;
      if (!traced_modules_.insert(module).second) continue;
      const std::string prefix = module_name(julia_, module) + '.';
      for (const auto [name, value] : globals_of(julia_, module))
        if (!tracer_.has_nothing_to_add(value))
          tracer_.trace(value, table_.root(prefix + julia_.text_of(name)));
    }
  }

  // A method keeps what it captured from a `let`, or had interpolated, among its own roots.
  void trace_method(Address method) {
    const Address module = julia_.method.module(method);
    const Address roots = julia_.method.roots(method);
    if (!module || tracer_.has_nothing_to_add(roots)) return;
    tracer_.trace(roots, table_.root("method " + module_name(julia_, module) + '.' +
                                         julia_.text_of(julia_.method.name(method)),
                                     true));
  }

  const std::string& name_of_type(Address object) {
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
    const auto [known, is_new] = task_roots_.try_emplace(name);
    if (is_new) known->second = table_.root(name);
    const PathId root = known->second;
    tracer_.trace(task, root);
    for (const Reference& field : task_fields_)
      if (const Address value = load(task + field.offset); !tracer_.has_nothing_to_add(value))
        tracer_.trace(value, table_.step(root, 0, field.label));
    // Compiled code does not keep the names of its variables, so a local goes by its type.
    for (const Address local : locals_of(julia_, task))
      if (!tracer_.has_nothing_to_add(local))
        tracer_.trace(local, table_.step(root, 0, ", local " + name_of_type(local)));
  }

  const Runtime& julia_;
  HeapWalk& walk_;
  HolderTable& table_;
  Tracer tracer_;
  const std::vector<Reference> task_fields_ = references_of(julia_, julia_.builtin.task);
  std::unordered_set<Address> traced_modules_;
  std::unordered_map<Address, std::string> type_names_;
  std::unordered_map<std::string, PathId> task_roots_;
};

}  // namespace

void trace_holders(const Runtime& julia, HeapWalk& walk, HolderTable& table) {
  Roots(julia, walk, table).trace_all();
}

}  // namespace pagescope::gc::julia
