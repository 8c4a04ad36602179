#include "julia/attribution/holders.h"

#include <unordered_map>

#include "julia/attribution/graph.h"
#include "julia/attribution/groups.h"
#include "julia/attribution/roots.h"
#include "julia/heap/memory_ledger.h"
#include "recorder/tracing/tracer.h"

namespace pagescope::gc::julia {
namespace {

class Roots {
 public:
  Roots(const Runtime& julia, HeapWalk& walk, Crew& crew, HolderSink& sink)
      : julia_(julia),
        walk_(walk),
        graph_(julia, walk, modules_),
        tracer_(graph_, reached_, sink, {&crew}) {}

  void trace_all() {
    tracer_.run([&] {
      traced_modules_.clear();
      modules_.list = {julia_.builtin.main, julia_.builtin.base};
      for (const Address root : walk_.live_roots())
        if (julia_.type_of(root) == julia_.builtin.module) modules_.list.push_back(root);
      trace_modules(true);
      trace_modules(false);
      trace_task(main_task_, {"main task"});
      trace_tasks(false);
      trace_modules(false);  // those that only a task refers to
      if (tracer_.is_surveying()) return;
      trace_tasks(true);
      trace_methods();
      for_each_awaiting_finalizer(julia_, [&](Address object) {
        if (is_worth_tracing(object))
          tracer_.trace(object, {"(awaiting finalizers)", "", true, nullptr, nullptr, true});
      });
    });
  }

 private:
  static constexpr size_t kMostTypeNames = 1000;

  bool is_worth_tracing(Address object) {
    return tracer_.matters(object) && !graph_.has_nothing_to_add(object);
  }

  bool is_programs(Address module) const {
    for (Address parent = 0; module != julia_.builtin.base && module != julia_.builtin.core;
         module = parent)
      if ((parent = julia_.module.parent(module)) == module) return module == julia_.builtin.main;
    return false;
  }

  void trace_modules(bool only_programs) {
    // Tracing a module adds those that it refers to.
    for (size_t i = 0; i < modules_.list.size(); ++i) {  // NOLINT(modernize-loop-convert)
      const Address module = modules_.list[i];
      if ((only_programs && !is_programs(module)) || traced_modules_.contains(module)) continue;
      const std::string name = module_name(julia_, module);
      if (const auto alike = groups_.modules.find(without_numbers(name));
          alike != groups_.modules.end() && !traced_modules_.contains(alike->second.objects[0]))
        trace_like_modules(alike->first, alike->second.objects);
      if (!traced_modules_.insert(module)) continue;
      for_each_global(julia_, module, [&](Address variable, Address value) {
        if (is_worth_tracing(value)) tracer_.trace(value, {name + '.' + julia_.text_of(variable)});
      });
    }
  }

  // Variables with the same name in these modules are one holder. Modules that do not fit in the
  // memory budget are left to be traced singly.
  void trace_like_modules(const std::string& pattern, const std::vector<Address>& modules) {
    struct Global {
      Address name, module, value;
    };
    std::deque<Global> globals;
    for (const Address module : modules) {
      if (globals.size() * sizeof(Global) > budget::for_detail() / 8) break;
      if (!traced_modules_.insert(module)) continue;
      for_each_global(julia_, module, [&](Address name, Address value) {
        if (value != module && !graph_.has_nothing_to_add(value))
          globals.push_back({name, module, value});
      });
    }
    std::sort(globals.begin(), globals.end(), [](const Global& a, const Global& b) {
      return std::tie(a.name, a.module) < std::tie(b.name, b.module);
    });
    for (auto next = globals.begin(); next != globals.end();) {
      const std::string variable = std::string(".") + julia_.text_of(next->name);
      const auto end = std::find_if(next, globals.end(),
                                    [&](const Global& other) { return other.name != next->name; });
      const bool are_several = next->module != std::prev(end)->module;
      const Group group{pattern + variable, static_cast<uint32_t>(end - next)};
      for (; next != end; ++next)
        if (tracer_.matters(next->value))
          tracer_.trace(next->value, {module_name(julia_, next->module) + variable,
                                      {},
                                      false,
                                      are_several ? &group : nullptr});
    }
  }

  void trace_methods() {
    for (const Members& methods : groups_.methods) {
      tracer_.mention(methods.group);
      for (const Address method : methods.objects) trace_method(method, &methods.group);
    }
    for (const Address root : walk_.live_roots())
      if (julia_.type_of(root) == julia_.builtin.method) trace_method(root, nullptr);
  }

  // A method keeps what it captured from a `let`, or had interpolated, among its own roots.
  void trace_method(Address method, const Group* group) {
    const Address module = julia_.method.module(method);
    const Address roots = julia_.method.roots(method);
    if (!module || !is_worth_tracing(roots)) return;
    const char* name = julia_.text_of(julia_.method.name(method));
    tracer_.trace(roots, {"method " + module_name(julia_, module) + '.' + name, "", true, group,
                          nullptr, true});
  }

  const std::string& name_of_type(Address object) {
    if (type_names_.size() > kMostTypeNames) type_names_.clear();
    const auto [known, is_new] = type_names_.try_emplace(tag_of(object));
    if (is_new) known->second = type_name(julia_, tag_of(object), Spelling::usual);
    return known->second;
  }

  // A finished task is no root: it is here only if no variable was found to keep it.
  void trace_tasks(bool finished) {
    for (const auto& [group, tasks, name] : groups_.tasks) {
      if (has_finished(julia_, tasks.front()) != finished) continue;
      for (const Address task : tasks) {
        if (!finished)
          trace_task(task, {name, {}, false, &group});
        else if (tracer_.is_new(task))
          tracer_.trace(task, {name, {}, false, &group, nullptr, true});
      }
    }
  }

  void trace_task(Address task, RootName root) {
    if (tracer_.is_new(task)) tracer_.trace(task, root);
    const auto trace_at = [&](Address object, const std::string& step) {
      root.step = step;
      tracer_.trace(object, root);
    };
    for (size_t i = 0; i < task_fields_.size(); ++i)
      if (const Address value = load(task + task_fields_[i]); is_worth_tracing(value))
        trace_at(value, label_of_reference(julia_, julia_.builtin.task, i));
    // Compiled code does not keep the names of its variables, so a local goes by its type.
    for (const Address local : locals_of(julia_, task))
      if (is_worth_tracing(local)) trace_at(local, ", local " + name_of_type(local));
  }

  const Runtime& julia_;
  HeapWalk& walk_;
  MetModules modules_;
  Graph graph_;
  AddressSet reached_;
  Tracer<Graph> tracer_;
  const Address main_task_ = julia_.thread.root_task(julia_.threads()[0]);
  const Groups groups_{julia_, walk_.live_roots(), main_task_};
  const std::vector<uint32_t> task_fields_ = references_of(julia_, julia_.builtin.task);
  AddressSet traced_modules_;
  std::unordered_map<Address, std::string> type_names_;
};

}  // namespace

void trace_holders(const Runtime& julia, HeapWalk& walk, Crew& crew, HolderSink& sink) {
  Roots(julia, walk, crew, sink).trace_all();
}

}  // namespace pagescope::gc::julia
