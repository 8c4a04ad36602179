// The part of CRuby's C API that we call. It is declared here, and not taken from ruby.h, so that
// one library loads into every supported version; vm.cpp checks what is assumed of their objects.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pagescope::gc::ruby {

using Value = uintptr_t;
using Id = uintptr_t;

struct DataType {  // rb_data_type_t
  const char* name;
  void (*mark)(void*);
  void (*free)(void*);
  size_t (*size)(const void*);
  void (*compact)(void*);
  void* unused[4];
};

struct MetadataEntry {
  Id name;
  Value value;
};

struct ConstantEntry {  // rb_const_entry_t
  int flags, line;
  Value value, file;
};

enum Event : uint32_t {
  kNewObject = 0x100000,
  kEndOfMark = 0x800000,
  kEndOfSweep = 0x1000000,
  kEnterGc = 0x2000000,
  kExitGc = 0x4000000,
};

constexpr int kContinue = 0;  // ST_CONTINUE
constexpr int kStop = 1;

extern "C" {
#pragma GCC visibility push(default)
extern const char ruby_version[];
extern Value rb_cObject, rb_cThread, rb_cRactor;
[[gnu::weak]] extern const uint64_t ruby_current_vm_ptr;  // before 3.3

Value rb_define_module(const char*);
Value rb_define_module_under(Value, const char*);
void rb_define_singleton_method(Value, const char*, void* function, int arity);
Value rb_protect(Value (*)(Value), Value, int* state);
Value rb_errinfo();
void rb_set_errinfo(Value);
Value* rb_ruby_verbose_ptr();

Id rb_intern(const char*);
size_t rb_sym_immortal_count();
Id rb_sym2id(Value);
Value rb_id2sym(Id);
const char* rb_id2name(Id);
Value rb_utf8_str_new(const char*, long);
Value rb_str_buf_new(long);
char* rb_string_value_ptr(volatile Value*);
Value rb_ary_new_capa(long);
Value rb_ary_push(Value, Value);
Value rb_ary_entry(Value, long);
long rb_num2long(Value);

Value rb_class_real(Value);
Value rb_obj_is_kind_of(Value object, Value module);
Value rb_class_path_cached(Value);
const char* rb_imemo_name(int);
size_t rb_obj_memsize_of(Value);
void* rb_mod_const_at(Value module, void* table);  // adds each ConstantEntry, by Id
int rb_st_foreach(void* table, int (*)(Id, Value, uintptr_t), uintptr_t);
struct HashType {
  int (*compare)(uintptr_t, uintptr_t);
  uintptr_t (*hash)(uintptr_t);
};
void* rb_st_init_table(const HashType* type);
void rb_st_clear(void* table);
void rb_st_free_table(void* table);
Value rb_f_global_variables();
Value rb_gv_get(const char*);
Value rb_thread_main();
Value rb_thread_current();
Value rb_thread_local_aref(Value, Id);
void rb_thread_sleep_deadly();
Value rb_thread_wakeup_alive(Value);
int ruby_thread_has_gvl_p();
int ruby_native_thread_p();
// Since 3.3 the hook is told which thread it is for.
[[gnu::weak]] void* rb_internal_thread_add_event_hook(void (*)(uint32_t event, const Value* thread,
                                                               void*),
                                                      uint32_t events, void*);
// It raises nothing, but does not call the function if an interrupt is waiting.
void* rb_thread_call_without_gvl2(void* (*)(void*), void*, void (*)(void*), void*);
Value rb_method_call(int, const Value*, Value method);
Value rb_obj_is_proc(Value);
Value rb_proc_get_iseq(Value, int* is_proc);
size_t rb_hash_size_num(Value);
Value rb_hash_new();
Value rb_hash_aset(Value, Value, Value);
void rb_ivar_foreach(Value, int (*)(Id, Value, uintptr_t), uintptr_t);

void rb_gc();
size_t rb_gc_count();
size_t rb_gc_stat(Value key);
Value rb_gc_disable();
[[gnu::weak]] Value rb_gc_disable_no_rest();  // not on 3.1
Value rb_gc_enable();
int rb_during_gc();
void rb_gc_mark_movable(Value);
Value rb_gc_location(Value);
void rb_gc_register_mark_object(Value);
Value rb_data_typed_object_wrap(Value, void*, const DataType*);
void rb_objspace_each_objects(int (*)(void* start, void* end, size_t stride, void*), void*);
void rb_objspace_reachable_objects_from(Value, void (*)(Value, void*), void*);
void rb_objspace_reachable_objects_from_root(void (*)(const char* kind, Value, void*), void*);
[[gnu::weak]] size_t rb_obj_gc_flags(Value, Id*, size_t);   // before 4.0
[[gnu::weak]] MetadataEntry* rb_gc_object_metadata(Value);  // since 4.0

Value rb_tracepoint_new(Value, uint32_t events, void (*)(Value, void*), void*);
Value rb_tracepoint_enable(Value);
Value rb_tracepoint_disable(Value);
void* rb_tracearg_from_tracepoint(Value);
uint32_t rb_tracearg_event_flag(void*);
Value rb_tracearg_object(void*);
// With kRawHook, it is called as function(data, the event's arguments).
constexpr int kRawHook = 0x01 | 0x04;
void rb_add_event_hook2(void (*function)(Value, void*), uint32_t events, Value data, int flags);
int rb_remove_event_hook(void* function);
int rb_postponed_job_register_one(unsigned, void (*)(void*), void*);
int rb_profile_frames(int start, int limit, Value* frames, int* lines);
[[gnu::weak]] int rb_profile_thread_frames(Value, int start, int limit, Value* frames,
                                           int* lines);  // since 3.3
Value rb_profile_frame_path(Value);
Value rb_profile_frame_base_label(Value);
Value rb_profile_frame_method_name(Value);
#pragma GCC visibility pop
}

}  // namespace pagescope::gc::ruby
