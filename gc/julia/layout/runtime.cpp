#include "julia/layout/runtime.h"

#include <utility>

#include "julia/layout/self_test.h"

namespace pagescope::gc::julia {
namespace {

std::unordered_set<Address> exports_of(const Runtime& julia, Address module) {
  int (*exports)(Address, Address) = nullptr;
  bind_export(exports, "jl_module_exports_p");
  std::vector<Address> names;
  check_layout("modules", julia.survives([&] {
    for (const Address binding : elements_of(julia.module.bindings(module))) {
      if (!binding || julia.type_of(binding) != julia.builtin.binding) continue;
      names.push_back(julia.binding.global_ref_name(julia.binding.global_ref(binding)));
      check_layout("bindings", julia.type_of(names.back()) == julia.builtin.symbol);
    }
  }));
  std::unordered_set<Address> exported_names;
  // The answer depends on the task's world, and before the program starts that is the first one.
  auto* world = reinterpret_cast<size_t*>(julia.task.world_age.in(julia.call.current_task()));
  const size_t latest = reinterpret_cast<size_t (*)()>(exported("jl_get_world_counter"))();
  check_layout("tasks", *world <= latest);
  const size_t own_world = std::exchange(*world, latest);
  for (const Address name : names)
    if (exports(module, name)) exported_names.insert(name);
  *world = own_world;
  return exported_names;
}

}  // namespace

Runtime::Runtime() {
  bind_export(call.collect, "jl_gc_collect");
  bind_export(call.gc_is_enabled, "jl_gc_is_enabled");
  bind_export(call.current_task, "jl_get_current_task");
  bind_export(call.set_safe_restore, "jl_set_safe_restore");
  bind_export(call.get_safe_restore, "jl_get_safe_restore");
  bind_export(call.schedule_sweep, "jl_gc_schedule_foreign_sweepfunc");
  bind_export(call.enable_finalizers, "jl_gc_enable_finalizers");
  bind_export(call.function_info, "jl_getFunctionInfo");
  bind_export(call.now, "jl_hrtime");
  bind_export(call.heap_bytes, "jl_gc_live_bytes");
  bind_export(call.is_identifier, "jl_is_identifier");
  if (find_export("jl_get_root_symbol") && symbol_size == 3 * sizeof(Address))
    bind_export(call.first_symbol, "jl_get_root_symbol");
  core_exports = exports_of(*this, builtin.core);
  self_test(*this);
}

}  // namespace pagescope::gc::julia
