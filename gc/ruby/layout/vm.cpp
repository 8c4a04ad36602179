#include "ruby/layout/vm.h"

#include <array>
#include <cstring>
#include <memory>
#include <string_view>

#include "recorder/ledger/own_address_space.h"
#include "recorder/memory/hash.h"

namespace pagescope::gc::ruby {
namespace {

// 3.2 lies between two tested versions, and is accepted if it passes the check.
bool is_known_version(std::string_view version) {
  for (const char* known : {"3.1.", "3.2.", "3.3.", "3.4.", "4.0."})
    if (version.substr(0, 4) == known) return true;
  return false;
}

const char* name_of_kind(Kind kind) {
  switch (kind) {
    case kClass:
      return "Class";
    case kModule:
      return "Module";
    case kString:
      return "(internal String)";
    case kArray:
      return "(internal Array)";
    case kHash:
      return "(internal Hash)";
    case kData:
      return "(internal data)";
    case kIncludedClass:
      return "(included module)";
    case kZombie:
      return "(awaiting finalizer)";
    default:
      return "(internal object)";
  }
}

// Ruby lists constants by copying them into a table, which for a million takes 70 MiB. It calls
// the table's hash function before it adds each, so ours empties the table now and then.
struct ConstantListing {
  static constexpr size_t kBatch = 256;

  static uintptr_t hash(uintptr_t id) {
    if (++current->calls % kBatch == 0) current->flush();
    return hash_of(id, 48);
  }
  static int compare(uintptr_t a, uintptr_t b) { return a != b; }

  void flush() noexcept {
    relay.run([&] {
      for_each_entry(rb_st_foreach, table, [&](Id id, Value entry) {
        visit(id, *reinterpret_cast<const ConstantEntry*>(entry));
      });
    });
    rb_st_clear(table);
  }

  static inline ConstantListing* current = nullptr;  // under the VM's lock
  const VisitConstant& visit;
  void* const table;
  size_t calls = 0;
  Relay relay{};
};

}  // namespace

void for_each_constant(Value module, const VisitConstant& visit) {
  static const HashType kType{ConstantListing::compare, ConstantListing::hash};
  const std::unique_ptr<void, void (*)(void*)> table(rb_st_init_table(&kType), rb_st_free_table);
  ConstantListing listing{visit, table.get()};
  ConstantListing::current = &listing;
  rb_mod_const_at(module, table.get());
  listing.flush();
  listing.relay.rethrow();
}

Marks Vm::marks_of(Value object) const {
  Marks marks;
  const auto note = [&](Id flag) {
    marks.marked |= flag == marked_;
    marks.pinned |= flag == pinned_;
  };
  if (rb_obj_gc_flags) {
    std::array<Id, 8> flags;
    for (size_t count = rb_obj_gc_flags(object, flags.data(), flags.size()); count--;)
      note(flags[count]);
  } else {
    for (const MetadataEntry* entry = rb_gc_object_metadata(object); entry->name; ++entry)
      note(entry->name);
  }
  return marks;
}

std::string_view Vm::view_of(Value string) const {
  return is_object(string) && kind_of(string) == kString ? rb_string_value_ptr(&string) : "";
}

bool Vm::has_imemo_name(Value imemo, const char* name) {
  return std::strcmp(rb_imemo_name(imemo_kind(imemo)), name) == 0;
}

std::string Vm::type_name(Value object) const {
  if (kind_of(object) == kImemo)
    return std::string("(imemo ") + rb_imemo_name(imemo_kind(object)) + ')';
  const Value real = goes_by_kind(object) ? 0 : rb_class_real(class_word_of(object));
  if (!real) return name_of_kind(kind_of(object));
  const std::string name = text_of(rb_class_path_cached(real));
  return name.empty() ? "(anonymous class)" : name;
}

// Since 3.3 a Hash has its st_table in its own slot. The table ends with a pointer to its entries,
// each a hash, a key and a value.
bool Vm::find_hash_entries() {
  constexpr Value kEntries = 100;
  constexpr size_t kTableWords = 7;
  const Value hash = rb_hash_new();
  for (Value number = 0; number < kEntries; ++number) rb_hash_aset(hash, 2 * number + 1, hash);
  has_table_in_hash_ = std::string_view(ruby_version) >= "3.3";
  entries_word_ = (has_table_in_hash_ ? 3 : 0) + kTableWords - 1;
  const OwnAddressSpace memory;
  // The kernel may forbid these reads. That is safe, since the entries themselves are never read.
  return memory.read<Value>(entries_of(hash) + 2 * sizeof(Value)) == hash ||
         !memory.read<Value>(hash);
}

void Vm::check(Value nil_value, uint64_t heap_page_size) {
  if (!is_known_version(ruby_version) || !(rb_obj_gc_flags || rb_gc_object_metadata))
    throw Error(std::string("Ruby ") + ruby_version + " is not supported; use 3.1 to 4.0");
  nil = nil_value;
  page_size = uint64_t{1} << (64 - __builtin_clzl(heap_page_size - 1));  // pages are so aligned
  // 4.0 flags an object whose variables are outside its slot. Earlier versions flag one whose
  // variables are inside.
  outside_flags_ = std::string_view(ruby_version) >= "4.0" ? user_flag(4) : 0;
  outside_mask_ = outside_flags_ ? outside_flags_ : user_flag(1);
  marked_ = rb_intern("marked");
  pinned_ = rb_intern("pinned");
  compact_count_ = rb_id2sym(rb_intern("compact_count"));
  allocated_pages_ = rb_id2sym(rb_intern("heap_allocated_pages"));
  minor_count_ = rb_id2sym(rb_intern("minor_gc_count"));

  const NoCollection no_collection;
  const Value small = rb_utf8_str_new("x", 1);
  const Value large = rb_str_buf_new(100'000);
  const Value array = rb_ary_new_capa(100'000);
  bool has_constants = false;
  bool has_entries = false;
  // Each of these interns symbols the first time, which a hook may not do.
  const bool answers = without_raising([&] {
    marks_of(small);
    compactions();
    rb_ary_push(array, small);
    for_each_constant(rb_cObject, [&](Id /*name*/, const ConstantEntry& constant) {
      has_constants |= constant.value == rb_cThread;
    });
    has_entries = find_hash_entries();
  });
  if (!answers || kind_of(small) != kString || kind_of(array) != kArray || may_have_data(small) ||
      !may_have_data(large) || !may_have_data(array) || type_name(small) != "String" ||
      !has_constants || !has_entries ||
      data_address_of(large) != reinterpret_cast<uint64_t>(view_of(large).data()) ||
      OwnAddressSpace().read<Value>(data_address_of(array)).value_or(small) != small)
    throw Error("this Ruby's objects do not have the expected layout; use its default collector");
}

}  // namespace pagescope::gc::ruby
