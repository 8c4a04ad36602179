#include "ruby/attribution/graph.h"

#include <algorithm>

#include "ruby/attribution/threads.h"
#include "ruby/layout/closures.h"

namespace pagescope::gc::ruby {
namespace {

using Place = Graph::Place;

constexpr size_t kMostKnownSteps = 256;
constexpr size_t kLongArray = 256;
constexpr uint64_t kBytesOfHashEntry = 24;

bool is_module(Kind kind) { return kind == kClass || kind == kModule; }
// Of a String or an Array whose data is outside its slot.
uint64_t length_of(Value object) { return word_of(object, 2); }

// As Visitor::step, by a key in place of an index.
template <class Find>
PathId step_for(Id key, Place& place, Visitor<Graph>& visitor, Find find) {
  if (visitor.is_surveying()) return {};
  std::vector<Id>& keys = place.shape.keys;
  const size_t index = std::find(keys.begin(), keys.end(), key) - keys.begin();
  if (index == kMostKnownSteps) return find();
  if (index == keys.size()) keys.push_back(key);
  return visitor.step(place, 1 + index, find);
}

void reach_variables(Value object, Place& place, Visitor<Graph>& visitor) {
  for_each_entry(rb_ivar_foreach, object, [&](Id name, Value child) {
    if (!vm.is_object(child)) return;
    visitor.reach(child, step_for(name, place, visitor, [&] {
                    const char* text = rb_id2name(name);
                    return visitor.step(place, text ? std::string(".") + text : "");
                  }));
  });
}

// `block` is the code of the Proc that keeps them, or 0.
void reach_locals(Value env, Value block, Place& place, Visitor<Graph>& visitor) {
  const Locals locals(env);
  for (size_t i = 0; i < locals.size(); ++i) {
    const Value value = locals.value(i);
    if (!vm.is_object(value) || !visitor.matters(value)) continue;
    visitor.reach(value, step_for(locals.name(i) ^ block << 16, place, visitor, [&] {
                    const char* name = rb_id2name(locals.name(i));
                    const char* kind =
                        locals.may_be_used(i, block) ? "" : format::branch_kind::kUnused;
                    return visitor.step(
                        place.path, {name ? std::string(", local ") + name : "", place.type, kind});
                  }));
  }
}

// Only the Proc knows which variables are used, so it reaches them before its envs do.
void reach_captures(Value proc, Place& place, Visitor<Graph>& visitor) {
  constexpr int kMostScopes = 16;
  const Value block = rb_proc_get_iseq(proc, nullptr);
  Value env = env_of(proc);
  for (int scope = 0; scope < kMostScopes && visitor.is_new(env); ++scope, env = env_of(env)) {
    reach_locals(env, block, place, visitor);
    visitor.reach(env, place.path);
  }
}

}  // namespace

bool is_code(Value object) { return vm.is_bytecode(object) || vm.is_imemo(object, "ment"); }

bool is_method_of(Value module, Value entry) {
  constexpr size_t kOwnerWord = 4;  // in rb_method_entry_t
  return vm.is_imemo(entry, "ment") && word_of(entry, kOwnerWord) == module;
}

bool is_barrier(Value object) {
  const Kind kind = kind_of(object);
  // A class with no name lives only for as long as something keeps it.
  if (is_module(kind))
    return !class_word_of(object) || is_singleton(object) ||
           vm.is_truthy(rb_class_path_cached(object));
  if (kind == kIncludedClass) return true;
  if (kind == kImemo) {
    for (const char* leads_on : {"env", "svar", "ifunc", "memo", "fields", "ment", "iseq"})
      if (vm.is_imemo(object, leads_on)) return false;
    return true;
  }
  if (kind != kData || !class_word_of(object)) return false;
  if (is_thread(object)) return !has_finished(object);
  return rb_class_real(class_word_of(object)) == rb_cRactor || vm.type_name(object) == "RubyVM";
}

Graph::Shape Graph::shape_of(Value object) const {
  const Kind kind = kind_of(object);
  const bool varies = is_module(kind) || is_thread(object);
  return {name_of_(object), kind != kObject, !varies && is_barrier(object)};
}

void Graph::visit(Value object, uint32_t /*piece*/, Place& place, Visitor<Graph>& visitor) {
  const Kind kind = kind_of(object);
  if (place.shape.is_barrier) return;
  if ((is_module(kind) || is_thread(object)) && is_barrier(object)) return;
  // If it is not counted, it is newer than the collection.
  if (visitor.is_counting() && is_counted(object)) count(object, place, visitor);
  if (kind == kObject)
    return has_only_immediates(object) ? void() : reach_variables(object, place, visitor);
  if (kind == kString && !may_have_data(object)) return;
  if (!visitor.is_surveying()) {
    if (kind == kString || kind == kArray) note_if_slice(object, place, visitor);
    if (is_proc(object)) reach_captures(object, place, visitor);
    if (is_env(object)) reach_locals(object, 0, place, visitor);
  }
  reach_children(object, place, visitor);
}

// Asking Ruby for an object's variables is slow, so scan its slot first. Assumed: the slot holds
// either the variables or a pointer to them, and that pointer looks like an object here.
bool Graph::has_only_immediates(Value object) {
  if (kind_of(object) != kObject) return false;
  if (const uint64_t page = vm.page_of(object); std::exchange(recent_page_, page) != page) {
    const uint32_t* slot_size = marked_.slot_sizes.find(page);
    words_in_slot_ = slot_size ? *slot_size / sizeof(Value) : 0;
  }
  for (size_t word = 2; word < words_in_slot_; ++word)
    if (vm.is_object(word_of(object, word))) return false;
  return words_in_slot_;
}

void Graph::reach_children(Value object, Place& place, Visitor<Graph>& visitor) {
  const Kind kind = kind_of(object);
  if (kind == kArray || kind == kHash) {
    const PathId path = visitor.step(place, 0, [] { return HolderTable::kElements; });
    size_t children = 0;
    for_each_child(object, [&visitor, &children, path, klass = class_word_of(object)](Value child) {
      ++children;
      if (child != klass) visitor.reach(child, path);
    });
    if (children >= kLongArray) visitor.note_bulk(path);
    return;
  }
  // These refer to no code, so skip the checks below, which cost a cache miss for each child.
  if (kind == kStruct || kind == kString)
    return for_each_child(
        object, [&visitor, path = place.path](Value child) { visitor.reach(child, path); });
  const bool has_self = is_proc(object);
  const bool leads_to_code = is_code(object);
  for_each_child(object, [&](Value child) {
    if (kind == kData && !is_safe_guess(child)) return;
    if (!leads_to_code && is_code(child) && !is_method_of(object, child)) return;
    if (!has_self || kind_of(child) == kImemo) return visitor.reach(child, place.path);
    if (child == class_word_of(object)) return;
    visitor.reach(child, visitor.step(place, 0, [&] {
      return visitor.step(place.path, {", self", place.type});
    }));
  });
}

void Graph::count(Value object, Place& place, Visitor<Graph>& visitor) {
  const uint64_t page = vm.page_of(object);
  visitor.count(place, page, 0);
  const uint32_t* slot_size = may_have_data(object) ? marked_.slot_sizes.find(page) : nullptr;
  const Data data = slot_size ? data_of(object, *slot_size) : Data();
  if (!data.bytes) return;
  visitor.count_data(place, place.shape.name, data.page, data.bytes);
  if (visitor.is_surveying()) return;
  const Kind kind = kind_of(object);
  if (kind == kString) visitor.note_container(place, length_of(object), data.bytes, data.bytes);
  if (kind == kArray) visitor.note_container(place, length_of(object), data.bytes / 8, data.bytes);
  if (kind == kHash)
    visitor.note_container(place, rb_hash_size_num(object), data.bytes / kBytesOfHashEntry,
                           data.bytes);
}

// A String or Array that shares another's data points to that other in place of its capacity, and
// keeps it alive.
void Graph::note_if_slice(Value object, Place& place, Visitor<Graph>& visitor) {
  if (!may_have_data(object)) return;
  const Value parent = word_of(object, kind_of(object) == kString ? 4 : 3);
  if (!vm.is_object(parent) || !marked_.bits.contains(Marked::counted_bit(parent)) ||
      kind_of(parent) != kind_of(object) || !may_have_data(parent))
    return;
  visitor.note_slice(place, place.shape.name, length_of(object), parent, length_of(parent));
}

}  // namespace pagescope::gc::ruby
