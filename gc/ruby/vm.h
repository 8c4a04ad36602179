// The running CRuby, and ways to read its objects during a collection.
#pragma once

#include <string>

#include "recorder/failure.h"
#include "ruby/c_api.h"

namespace pagescope::gc::ruby {

// The low five bits of an object's first word.
enum Kind : uint8_t {
  kNone = 0x00,
  kObject = 0x01,
  kClass = 0x02,
  kModule = 0x03,
  kString = 0x05,
  kArray = 0x07,
  kHash = 0x08,
  kData = 0x0c,
  kImemo = 0x1a,
  kIncludedClass = 0x1c,
  kZombie = 0x1d,
  kMoved = 0x1e,
};

inline Value flags_of(Value object) { return reinterpret_cast<const Value*>(object)[0]; }
inline Value class_word_of(Value object) { return reinterpret_cast<const Value*>(object)[1]; }
inline Kind kind_of(Value object) { return static_cast<Kind>(flags_of(object) & 0x1f); }

inline bool is_in_use(Value object) {
  const Kind kind = kind_of(object);
  return kind != kNone && kind != kZombie && kind != kMoved;
}

// Whether it is a String, Array or Hash that may have a block from malloc.
inline bool may_have_data(Value object) {
  const bool first_user_flag = flags_of(object) & 1U << 13;  // NOEMBED and EMBED respectively
  const Kind kind = kind_of(object);
  return kind == kHash || (kind == kString && first_user_flag) ||
         (kind == kArray && !first_user_flag);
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
  std::string text_of(Value string) const;

  // The same for all objects with one name.
  Value type_key(Value object) const;
  std::string type_name(Value object) const;

  // These allocate nothing, so a hook may call them.
  size_t compactions() const { return rb_gc_stat(compact_count_); }
  size_t allocated_pages() const { return rb_gc_stat(allocated_pages_); }
  bool is_major_collection() const { return is_truthy(rb_gc_latest_gc_info(major_by_)); }

  Value nil = 0;
  uint64_t page_size = 0;

 private:
  Id marked_ = 0, pinned_ = 0;
  Value compact_count_ = 0, allocated_pages_ = 0, major_by_ = 0;
};

inline Vm vm;

// Returns false if Ruby raised. That skips destructors, so `work` should own little. The API calls
// that we make this way run no Ruby code, so no interrupt is lost here.
template <class Work>
bool without_raising(Work work) {
  struct Call {
    Work& work;
    std::exception_ptr failure;
  } call{work, nullptr};
  const auto run = [](Value data) -> Value {
    Call& self = *reinterpret_cast<Call*>(data);
    try {
      self.work();
    } catch (...) {
      self.failure = std::current_exception();
    }
    return 0;
  };
  const Value hosts_exception = rb_errinfo();
  int state = 0;
  rb_protect(run, reinterpret_cast<Value>(&call), &state);
  if (state)
    rb_set_errinfo(vm.is_object(hosts_exception) && kind_of(hosts_exception) == kObject
                       ? hosts_exception
                       : vm.nil);
  if (call.failure) std::rethrow_exception(call.failure);
  return state == 0;
}

// Keeps objects where they are, and alive, while we hold their addresses.
class NoCollection {
 public:
  NoCollection() : was_disabled_(vm.is_truthy(rb_gc_disable())) {}
  NoCollection(const NoCollection&) = delete;
  bool was_disabled() const { return was_disabled_; }
  ~NoCollection() {
    if (!was_disabled_) rb_gc_enable();
  }

 private:
  const bool was_disabled_;
};

}  // namespace pagescope::gc::ruby
