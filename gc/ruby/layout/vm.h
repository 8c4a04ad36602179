// The running CRuby, and ways to read its objects during a collection.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/proc.h"
#include "recorder/guard.h"
#include "ruby/layout/c_api.h"

namespace pagescope::gc::ruby {

// The low five bits of an object's first word.
enum Kind : uint8_t {
  kNone = 0x00,
  kObject = 0x01,
  kClass = 0x02,
  kModule = 0x03,
  kString = 0x05,
  kRegexp = 0x06,
  kArray = 0x07,
  kHash = 0x08,
  kStruct = 0x09,
  kBignum = 0x0a,
  kFile = 0x0b,
  kData = 0x0c,
  kMatch = 0x0d,
  kSymbol = 0x14,
  kImemo = 0x1a,
  kIncludedClass = 0x1c,
  kZombie = 0x1d,
  kMoved = 0x1e,
};

inline Value word_of(Value object, size_t index) {
  return reinterpret_cast<const Value*>(object)[index];
}
inline Value flags_of(Value object) { return word_of(object, 0); }
inline Value class_word_of(Value object) { return word_of(object, 1); }
inline Kind kind_of(Value object) { return static_cast<Kind>(flags_of(object) & 0x1f); }

inline bool is_in_use(Value object) {
  const Kind kind = kind_of(object);
  return kind != kNone && kind != kZombie && kind != kMoved;
}

inline int imemo_kind(Value object) { return static_cast<int>(flags_of(object) >> 12 & 0xf); }

// A class that is half built crashes rb_class_real, so these go by their kind alone.
inline bool goes_by_kind(Value object) {
  const Kind kind = kind_of(object);
  return kind == kClass || kind == kModule || kind >= kImemo || !class_word_of(object);
}

constexpr Value user_flag(unsigned number) { return Value{1} << (12 + number); }

// For a String or an Array that may have data: where that starts.
inline uint64_t data_address_of(Value object) {
  return word_of(object, kind_of(object) == kString ? 3 : 4);
}

struct Marks {
  bool marked = false;
  bool pinned = false;  // only a compacting collection sets it
};

struct Vm {
  // Throws if this is not a version that we know, or if planted objects do not read as expected.
  void check(Value nil_value, uint64_t heap_page_size);

  bool is_truthy(Value value) const { return value && value != nil; }
  bool is_object(Value value) const { return is_truthy(value) && value % 8 == 0; }
  uint64_t page_of(Value object) const { return object & ~(page_size - 1); }
  Marks marks_of(Value object) const;
  // Empty for nil.
  std::string_view view_of(Value string) const;
  std::string text_of(Value string) const { return std::string(view_of(string)); }

  // For a Hash of more than a few entries: where they start.
  uint64_t entries_of(Value hash) const {
    return word_of(has_table_in_hash_ ? hash : word_of(hash, 2), entries_word_);
  }

  bool has_variables_outside(Value object) const {
    return (flags_of(object) & outside_mask_) == outside_flags_;
  }
  bool is_imemo(Value object, const char* name) const {
    return kind_of(object) == kImemo && has_imemo_name(object, name);
  }
  bool is_bytecode(Value object) const { return is_imemo(object, "iseq"); }

  // Objects with the same key have the same type_name().
  Value type_key(Value object) const {
    if (!goes_by_kind(object)) return class_word_of(object);
    return kind_of(object) == kImemo ? 32 + imemo_kind(object) : kind_of(object);
  }
  std::string type_name(Value object) const;

  // These allocate nothing, so a hook may call them.
  size_t compactions() const { return rb_gc_stat(compact_count_); }
  size_t allocated_pages() const { return rb_gc_stat(allocated_pages_); }
  size_t minor_collections() const { return rb_gc_stat(minor_count_); }

  Value nil = 0;
  uint64_t page_size = 0;

 private:
  static bool has_imemo_name(Value imemo, const char* name);
  bool find_hash_entries();

  Id marked_ = 0, pinned_ = 0;
  Value compact_count_ = 0, allocated_pages_ = 0, minor_count_ = 0;
  Value outside_mask_ = 0, outside_flags_ = 0;
  bool has_table_in_hash_ = false;
  size_t entries_word_ = 0;
};

inline Vm vm;

// Whether it may have a block from malloc that Ruby counts in its size.
inline bool may_have_data(Value object) {
  const Value flags = flags_of(object);
  switch (kind_of(object)) {
    case kObject:
      return vm.has_variables_outside(object);
    case kString:
      return flags & user_flag(1);  // NOEMBED
    case kArray:
      return !(flags & user_flag(1));  // EMBED
    case kStruct:
      return !(flags & (user_flag(1) | user_flag(2)));  // the start of its embedded length
    case kBignum:
      return !(flags & user_flag(2));  // EMBED
    default:
      return kind_of(object) == kHash;
  }
}

// Calls visit(id, value) through `iterate`, which is rb_ivar_foreach or rb_st_foreach.
template <class Iterate, class Subject, class Visit>
void for_each_entry(Iterate iterate, Subject subject, Visit visit) {
  std::pair<Visit&, Relay> call{visit, {}};
  const auto on_entry = [](Id id, Value value, uintptr_t data) {
    auto& self = *reinterpret_cast<decltype(call)*>(data);
    return self.second.run([&] { self.first(id, value); }) ? kContinue : kStop;
  };
  iterate(subject, on_entry, reinterpret_cast<uintptr_t>(&call));
  call.second.rethrow();
}

// Calls visit(child) for each object that a collection would mark from this one.
template <class Visit>
void for_each_child(Value object, Visit visit) {
  std::pair<Visit, Relay> call{std::move(visit), {}};
  const auto on_child = [](Value child, void* data) {
    auto& self = *static_cast<decltype(call)*>(data);
    if (vm.is_object(child)) self.second.run([&] { self.first(child); });
  };
  rb_objspace_reachable_objects_from(object, on_child, &call);
  call.second.rethrow();
}

inline bool is_thread(Value object) {
  return kind_of(object) == kData && class_word_of(object) &&
         vm.is_truthy(rb_obj_is_kind_of(object, rb_cThread));
}
inline bool is_proc(Value object) {
  return kind_of(object) == kData && vm.is_truthy(rb_obj_is_proc(object));
}
inline bool is_singleton(Value module) {
  return kind_of(module) == kClass && rb_class_real(module) != module;
}

// For a module's own constants. It loads nothing and warns of nothing.
using VisitConstant = std::function<void(Id, const ConstantEntry&)>;
void for_each_constant(Value module, const VisitConstant& visit);

// Returns false if Ruby raised. That skips destructors, so `work` should own little. The API calls
// that we make this way run no Ruby code, so no interrupt is lost here.
template <class Work>
bool without_raising(Work work) {
  std::pair<Work&, Relay> call{work, {}};
  const auto run = [](Value data) -> Value {
    auto& self = *reinterpret_cast<decltype(call)*>(data);
    return self.second.run(self.first);
  };
  const Value hosts_exception = rb_errinfo();
  int state = 0;
  rb_protect(run, reinterpret_cast<Value>(&call), &state);
  if (state)
    rb_set_errinfo(vm.is_object(hosts_exception) && kind_of(hosts_exception) == kObject
                       ? hosts_exception
                       : vm.nil);
  call.second.rethrow();
  return state == 0;
}

// Keeps objects where they are, and alive, while we hold their addresses. Except on 3.1,
// it leaves a sweep that is under way to go on at the program's own pace.
class NoCollection {
 public:
  NoCollection()
      : was_disabled_(
            vm.is_truthy(rb_gc_disable_no_rest ? rb_gc_disable_no_rest() : rb_gc_disable())) {}
  NoCollection(const NoCollection&) = delete;
  bool was_disabled() const { return was_disabled_; }
  ~NoCollection() {
    if (!was_disabled_) rb_gc_enable();
  }

 private:
  const bool was_disabled_;
};

}  // namespace pagescope::gc::ruby
