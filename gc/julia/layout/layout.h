// Where things are in this build of Julia. Versions differ only in what these fields hold.
#pragma once

#include <vector>

#include "julia/layout/library.h"

namespace pagescope::gc::julia {

// An arraylist_t or a small_arraylist_t.
struct ListLayout {
  Field length, items;
};

struct Layout {
  // Runs the probe. Throws if anything that is needed is missing.
  Layout();

  uint64_t page_size = 0;
  uint64_t pool_size = 0;  // of a jl_gc_pool_t
  ListLayout list, small_list;
  uint64_t small_list_size = 0;

  struct {
    Address alloc_map, prev_sweep_full, all_threads, thread_count, old_big_objects, exit_signal;
    Address start_gc, end_gc, wake_libuv, small_types, to_finalize, stack_pool_sizes;
    Address allocation_hook, allocation_hook_is_on, top_level_file, top_level_line;
    Address add_finalizer;  // may be 0
    Address counters, signal_pending, enable_sigint;
    Address heap_target, heap_size, collection_end;  // since 1.11
    Address interval;                                // before 1.11
    Range internals;                                 // all of libjulia-internal
    Range interpreter, top_level;                    // the code of two functions
    // Where functions start that show what a thread is doing. Those that are missing are 0.
    std::array<Address, 2> collector_calls, collector_threads;
    std::array<Address, 4> compiler_calls;
  } symbol{};

  struct {
    Field pool, free_count, slot_size, first_free, thread, data, has_young, old_count;
  } page;
  struct {
    Field total_time, max_pause, sweep_time, total_sweep_time;
  } counters;

  struct {
    Field free_list, fresh, slot_size;
  } pool;
  struct {
    Field pools, big_objects, malloced, gc_state, root_task, tasks, free_stacks, stack_base,
        stack_size;
    Field defer_signal;
    Field allocated;  // before 1.11
  } thread;
  struct {
    Field next, size, header;
    bool lists_start_with_sentinel = false;
  } big;
  struct {
    Field array, next;  // absent where the list of malloc'd arrays is an array
  } malloced;

  struct {
    Field name, parameters, field_types, layout, hash;
    Field size, field_count, pointer_count, first_pointer, descriptor_kind;
    Field elements_boxed, elements_union;  // since 1.11
    uint64_t layout_size = 0;
  } type;
  struct {
    Field name, module, wrapper, field_names, function_name, method_table, method_table_name;
  } type_name;
  struct {
    Field name, parent, bindings;
  } module;
  struct {
    Field global_ref, global_ref_name, value;
    Field owner;                                                    // before 1.12
    Field partitions, restriction, partition_kind, next_partition;  // since 1.12
  } binding;
  struct {
    Field thread, thread_id, world_age, function, frames, exceptions, state, queue;
    Field stack, stack_size, copied_bytes;
  } task;
  struct {
    Field name, module, roots, file, line;
    Field of_specialization;
  } method;
  struct {
    Field function, file, line, is_c;
    uint64_t size = 0;
  } frame;
  uint64_t symbol_size = 0;

  struct {
    Field memory;  // since 1.11; the rest is before 1.11
    Field data, length, capacity, offset, element_size, how, dimensions, boxed, has_pointers;
  } array;
  struct {
    Field length, data;
  } memory;
};

// The values of the runtime's own globals. They are set once the system image has loaded.
struct Builtins {
  Builtins();

  Address data_type, union_type, union_all, type_var, vararg, bottom_type, any;
  Address symbol, module, string, simple_vector, task, method, specialization, binding, weak_ref;
  Address int64, boolean, load_error, out_of_memory;
  Address array_name, memory_name, pointer_name, tuple_name, named_tuple_name;
  Address main, core, base, bottom;
  Address buffer_tag;  // in the header of a buffer, in place of a type
  std::vector<Address> compiler_types;
};

}  // namespace pagescope::gc::julia
