#include "julia/layout/layout.h"

namespace pagescope::gc::julia {
namespace {

Library probe() {
  return {{"alloc_map",
           "prev_sweep_full",
           "jl_all_tls_states",
           "oldest_generation_of_bigvals",
           "big_objects_marked",
           "thread0_exit_signo",
           "jl_safepoint_start_gc",
           "jl_safepoint_end_gc",
           "jl_wake_libuv",
           "ijl_small_typeof",
           "to_finalize",
           "pool_sizes",
           "jl_gc_add_finalizer_",
           "_maybe_record_alloc_to_profile",
           "g_alloc_profile_enabled",
           "jl_interpret_toplevel_thunk",
           "jl_toplevel_eval_flex",
           "gc_heap_stats",
           "gc_num",
           "gc_end_time",
           "jl_signal_pending",
           "jl_safepoint_enable_sigint",
           "jl_safepoint_wait_gc",
           "jl_gc_mark_threadfun",
           "jl_gc_sweep_threadfun",
           "jl_parallel_gc_threadfun",
           "jl_concurrent_gc_threadfun",
           "jl_type_infer",
           "jl_compile_method_internal",
           "jl_fl_parse",
           "jl_fl_lower",
           "ijl_expand_with_loc_warn"},
          {"jl_gc_pagemeta_t",  "jl_gc_pool_t",   "_jl_tls_states_t",
           "bigval_t",          "mallocarray_t",  "arraylist_t",
           "small_arraylist_t", "jl_datatype_t",  "jl_datatype_layout_t",
           "jl_typename_t",     "jl_methtable_t", "jl_module_t",
           "jl_binding_t",      "jl_globalref_t", "jl_sym_t",
           "jl_task_t",         "jl_array_t",     "jl_genericmemory_t",
           "jl_method_t",       "jl_frame_t",     "jl_binding_partition_t",
           "gc_heapstatus_t",   "jl_gc_num_t",    "jl_method_instance_t"}};
}

void read_collector(const Library& library, Layout& layout) {
  // Builds without jl_get_pg_size have 16 KiB pages, and the self-test would notice otherwise.
  auto* page_size = reinterpret_cast<uint64_t (*)()>(find_export("jl_get_pg_size"));
  layout.page_size = page_size ? page_size() : 16384;
  layout.pool_size = library.size_of("jl_gc_pool_t");
  layout.list = {library.field({"arraylist_t.len"}), library.field({"arraylist_t.items"})};
  layout.small_list = {library.field({"small_arraylist_t.len"}),
                       library.field({"small_arraylist_t.items"})};

  auto& symbol = layout.symbol;
  symbol.alloc_map = library.symbol({"alloc_map"});
  symbol.prev_sweep_full = library.symbol({"prev_sweep_full"});
  symbol.all_threads = library.symbol({"jl_all_tls_states"});
  symbol.thread_count = reinterpret_cast<Address>(exported("jl_n_threads"));
  symbol.old_big_objects = library.symbol({"oldest_generation_of_bigvals", "big_objects_marked"});
  symbol.exit_signal = library.symbol({"thread0_exit_signo"});
  symbol.start_gc = library.symbol({"jl_safepoint_start_gc"});
  symbol.end_gc = library.symbol({"jl_safepoint_end_gc"});
  symbol.wake_libuv = library.symbol({"jl_wake_libuv"});
  symbol.small_types = library.symbol({"ijl_small_typeof"});

  layout.page.pool = library.field({"jl_gc_pagemeta_t.pool_n"});
  layout.page.free_count = library.field({"jl_gc_pagemeta_t.nfree"});
  layout.page.slot_size = library.field({"jl_gc_pagemeta_t.osize"});
  layout.page.first_free = library.field({"jl_gc_pagemeta_t.fl_begin_offset"});
  layout.page.thread = library.field({"jl_gc_pagemeta_t.thread_n"});
  layout.page.data = library.field({"jl_gc_pagemeta_t.data"});
  layout.page.has_young = library.field({"jl_gc_pagemeta_t.has_young"});
  layout.page.old_count = library.field({"jl_gc_pagemeta_t.nold"});
  layout.pool.free_list = library.field({"jl_gc_pool_t.freelist"});
  layout.pool.fresh = library.field({"jl_gc_pool_t.newpages"});
  layout.pool.slot_size = library.field({"jl_gc_pool_t.osize"});

  layout.thread.pools = library.field(
      {"_jl_tls_states_t.gc_tls.heap.norm_pools", "_jl_tls_states_t.heap.norm_pools"});
  layout.thread.big_objects =
      library.field({"_jl_tls_states_t.gc_tls.heap.young_generation_of_bigvals",
                     "_jl_tls_states_t.heap.big_objects"});
  layout.thread.malloced = library.field(
      {"_jl_tls_states_t.gc_tls_common.heap.mallocarrays", "_jl_tls_states_t.heap.mallocarrays"});
  layout.thread.gc_state = library.field({"_jl_tls_states_t.gc_state"});

  layout.big.next = library.field({"bigval_t.next"});
  layout.big.size = library.field({"bigval_t.sz"});
  layout.big.header = library.field({"bigval_t.header"});
  layout.big.lists_start_with_sentinel = library.find_symbol({"oldest_generation_of_bigvals"});
  if (layout.thread.malloced.size() == sizeof(Address)) {
    layout.malloced.array = library.field({"mallocarray_t.a"});
    layout.malloced.next = library.field({"mallocarray_t.next"});
  }
}

void read_pacing(const Library& library, Layout& layout) {
  auto& symbol = layout.symbol;
  symbol.counters = library.symbol({"gc_num"});
  layout.counters = {
      library.field({"jl_gc_num_t.total_time"}), library.field({"jl_gc_num_t.max_pause"}),
      library.field({"jl_gc_num_t.sweep_time"}), library.field({"jl_gc_num_t.total_sweep_time"})};
  symbol.signal_pending = library.symbol({"jl_signal_pending"});
  symbol.enable_sigint = library.symbol({"jl_safepoint_enable_sigint"});
  layout.thread.defer_signal = library.field({"_jl_tls_states_t.defer_signal"});
  if (const Field target = library.find_field({"gc_heapstatus_t.heap_target"})) {
    const Address status = library.symbol({"gc_heap_stats"});
    symbol.heap_target = target.in(status);
    symbol.heap_size = library.field({"gc_heapstatus_t.heap_size"}).in(status);
    symbol.collection_end = library.find_symbol({"gc_end_time"});
  } else {
    symbol.interval = library.field({"jl_gc_num_t.interval"}).in(symbol.counters);
    layout.thread.allocated = library.field({"_jl_tls_states_t.gc_num.allocd"});
  }
}

void read_types(const Library& library, Layout& layout) {
  auto& type = layout.type;
  type.name = library.field({"jl_datatype_t.name"});
  type.parameters = library.field({"jl_datatype_t.parameters"});
  type.field_types = library.field({"jl_datatype_t.types"});
  type.layout = library.field({"jl_datatype_t.layout"});
  type.hash = library.field({"jl_datatype_t.hash"});
  type.size = library.field({"jl_datatype_layout_t.size"});
  type.field_count = library.field({"jl_datatype_layout_t.nfields"});
  type.pointer_count = library.field({"jl_datatype_layout_t.npointers"});
  type.first_pointer = library.field({"jl_datatype_layout_t.first_ptr"});
  type.descriptor_kind = library.field(
      {"jl_datatype_layout_t.flags.fielddesc_type", "jl_datatype_layout_t.fielddesc_type"});
  type.layout_size = library.size_of("jl_datatype_layout_t");

  auto& name = layout.type_name;
  name.name = library.field({"jl_typename_t.name"});
  name.module = library.field({"jl_typename_t.module"});
  name.wrapper = library.field({"jl_typename_t.wrapper"});
  name.function_name = library.find_field({"jl_typename_t.singletonname"});
  if (!name.function_name) {
    name.method_table = library.field({"jl_typename_t.mt"});
    name.method_table_name = library.field({"jl_methtable_t.name"});
  }

  layout.module.name = library.field({"jl_module_t.name"});
  layout.module.parent = library.field({"jl_module_t.parent"});
  layout.module.bindings = library.field({"jl_module_t.bindings"});
  layout.binding.global_ref = library.field({"jl_binding_t.globalref"});
  layout.binding.global_ref_name = library.field({"jl_globalref_t.name"});
  layout.symbol_size = library.size_of("jl_sym_t");
}

void read_roots(const Library& library, Layout& layout) {
  layout.symbol.to_finalize = library.symbol({"to_finalize"});
  layout.type_name.field_names = library.field({"jl_typename_t.names"});
  layout.method.name = library.field({"jl_method_t.name"});
  layout.method.module = library.field({"jl_method_t.module"});
  layout.method.roots = library.field({"jl_method_t.roots"});
  layout.method.file = library.field({"jl_method_t.file"});
  layout.method.line = library.field({"jl_method_t.line"});
  layout.method.of_specialization = library.field({"jl_method_instance_t.def.value"});

  auto& binding = layout.binding;
  binding.value = library.field({"jl_binding_t.value"});
  binding.owner = library.find_field({"jl_binding_t.owner"});
  if (binding.owner) return;
  binding.partitions = library.field({"jl_binding_t.partitions"});
  binding.restriction = library.field({"jl_binding_partition_t.restriction"});
  binding.partition_kind = library.field({"jl_binding_partition_t.kind"});
  binding.next_partition = library.field({"jl_binding_partition_t.next"});
}

void read_tasks(const Library& library, Layout& layout) {
  auto& task = layout.task;
  task.thread = library.field({"jl_task_t.ptls"});
  task.thread_id = library.field({"jl_task_t.tid"});
  task.world_age = library.field({"jl_task_t.world_age"});
  task.function = library.field({"jl_task_t.start"});
  task.state = library.field({"jl_task_t._state"});
  task.queue = library.field({"jl_task_t.queue"});
  task.frames = library.field({"jl_task_t.gcstack"});
  task.exceptions = library.field({"jl_task_t.excstack"});
  task.stack = library.field({"jl_task_t.ctx.stkbuf", "jl_task_t.stkbuf"});
  task.stack_size = library.field({"jl_task_t.ctx.bufsz", "jl_task_t.bufsz"});
  task.copied_bytes = library.field({"jl_task_t.ctx.copy_stack", "jl_task_t.copy_stack"});

  auto& thread = layout.thread;
  thread.root_task = library.field({"_jl_tls_states_t.root_task"});
  thread.stack_base = library.field({"_jl_tls_states_t.stackbase"});
  thread.stack_size = library.field({"_jl_tls_states_t.stacksize"});
  thread.tasks = library.field(
      {"_jl_tls_states_t.gc_tls_common.heap.live_tasks", "_jl_tls_states_t.heap.live_tasks"});
  thread.free_stacks = library.field(
      {"_jl_tls_states_t.gc_tls_common.heap.free_stacks", "_jl_tls_states_t.heap.free_stacks"});
  layout.small_list_size = library.size_of("small_arraylist_t");
  layout.symbol.stack_pool_sizes = library.symbol({"pool_sizes"});
}

void read_sites(const Library& library, Layout& layout) {
  auto& symbol = layout.symbol;
  symbol.allocation_hook = library.symbol({"_maybe_record_alloc_to_profile"});
  symbol.allocation_hook_is_on = library.symbol({"g_alloc_profile_enabled"});
  symbol.add_finalizer = library.find_symbol({"jl_gc_add_finalizer_"});
  symbol.top_level_file = reinterpret_cast<Address>(exported("jl_filename"));
  symbol.top_level_line = reinterpret_cast<Address>(exported("jl_lineno"));
  symbol.internals = find_internals().extent;
  symbol.interpreter = library.extent_of("jl_interpret_toplevel_thunk");
  symbol.top_level = library.extent_of("jl_toplevel_eval_flex");
  layout.frame.function = library.field({"jl_frame_t.func_name"});
  layout.frame.file = library.field({"jl_frame_t.file_name"});
  layout.frame.line = library.field({"jl_frame_t.line"});
  layout.frame.is_c = library.field({"jl_frame_t.fromC"});
  layout.frame.size = library.size_of("jl_frame_t");
}

void read_activities(const Library& library, Layout& layout) {
  auto& symbol = layout.symbol;
  symbol.collector_calls = {library.symbol({"ijl_gc_collect"}),
                            library.find_symbol({"jl_safepoint_wait_gc"})};
  symbol.collector_threads = {
      library.find_symbol({"jl_parallel_gc_threadfun", "jl_gc_mark_threadfun"}),
      library.find_symbol({"jl_concurrent_gc_threadfun", "jl_gc_sweep_threadfun"})};
  symbol.compiler_calls = {library.find_symbol({"jl_type_infer"}),
                           library.find_symbol({"jl_compile_method_internal"}),
                           library.find_symbol({"jl_fl_parse"}),
                           library.find_symbol({"jl_fl_lower", "ijl_expand_with_loc_warn"})};
}

void read_arrays(const Library& library, Layout& layout) {
  auto& array = layout.array;
  array.memory = library.find_field({"jl_array_t.ref.mem"});
  if (array.memory) {
    layout.memory.length = library.field({"jl_genericmemory_t.length"});
    layout.memory.data = library.field({"jl_genericmemory_t.ptr"});
    layout.type.elements_boxed = library.field({"jl_datatype_layout_t.flags.arrayelem_isboxed"});
    layout.type.elements_union = library.field({"jl_datatype_layout_t.flags.arrayelem_isunion"});
    return;
  }
  array.data = library.field({"jl_array_t.data"});
  array.length = library.field({"jl_array_t.length"});
  array.capacity = library.field({"jl_array_t.maxsize"});
  array.offset = library.field({"jl_array_t.offset"});
  array.element_size = library.field({"jl_array_t.elsize"});
  array.how = library.field({"jl_array_t.flags.how"});
  array.dimensions = library.field({"jl_array_t.flags.ndims"});
  array.boxed = library.field({"jl_array_t.flags.ptrarray"});
  array.has_pointers = library.field({"jl_array_t.flags.hasptr"});
}

Address global(const char* name) { return *static_cast<Address*>(exported(name)); }

}  // namespace

Layout::Layout() {
  const Library library = probe();
  read_collector(library, *this);
  read_pacing(library, *this);
  read_types(library, *this);
  read_arrays(library, *this);
  read_roots(library, *this);
  read_tasks(library, *this);
  read_sites(library, *this);
  read_activities(library, *this);
}

Builtins::Builtins()
    : data_type(global("jl_datatype_type")),
      union_type(global("jl_uniontype_type")),
      union_all(global("jl_unionall_type")),
      type_var(global("jl_tvar_type")),
      vararg(global("jl_vararg_type")),
      bottom_type(global("jl_typeofbottom_type")),
      any(global("jl_any_type")),
      symbol(global("jl_symbol_type")),
      module(global("jl_module_type")),
      string(global("jl_string_type")),
      simple_vector(global("jl_simplevector_type")),
      task(global("jl_task_type")),
      method(global("jl_method_type")),
      specialization(global("jl_method_instance_type")),
      binding(global("jl_binding_type")),
      weak_ref(global("jl_weakref_type")),
      int64(global("jl_int64_type")),
      boolean(global("jl_bool_type")),
      load_error(global("jl_loaderror_type")),
      out_of_memory(global("jl_memory_exception")),
      array_name(global("jl_array_typename")),
      memory_name(find_export("jl_genericmemory_typename") ? global("jl_genericmemory_typename")
                                                           : 0),
      pointer_name(global("jl_pointer_typename")),
      tuple_name(global("jl_tuple_typename")),
      named_tuple_name(global("jl_namedtuple_typename")),
      main(global("jl_main_module")),
      core(global("jl_core_module")),
      base(global("jl_base_module")),
      bottom(global("jl_bottom_type")),
      buffer_tag(reinterpret_cast<Address (*)()>(exported("jl_get_buff_tag"))()) {
  for (const std::string name :
       {"datatype", "unionall", "uniontype", "tvar", "vararg", "typename", "method",
        "method_instance", "code_instance", "methtable", "methcache", "typemap_entry",
        "typemap_level", "binding", "binding_partition", "globalref"})
    if (void* type = find_export("jl_" + name + "_type"))
      compiler_types.push_back(*static_cast<Address*>(type));
}

}  // namespace pagescope::gc::julia
