// Drives the hooks over every page, between the end of marking and the start of sweeping.
#pragma once

#include <vector>

#include "recorder/address_set.h"
#include "recorder/serializer.h"
#include "ruby/vm.h"

namespace pagescope::gc::ruby {

// Calls visit(first slot, end, slot size) for each page in use. Returns how many there are.
template <class Visit>
size_t for_each_page(Visit visit) {
  struct Walk {
    Visit& visit;
    size_t pages = 0;
    std::exception_ptr failure;
  } walk{visit, 0, nullptr};
  const auto on_page = [](void* start, void* end, size_t stride, void* data) {
    Walk& self = *static_cast<Walk*>(data);
    ++self.pages;
    try {
      self.visit(reinterpret_cast<Value>(start), reinterpret_cast<Value>(end), stride);
      return 0;
    } catch (...) {
      self.failure = std::current_exception();
      return 1;
    }
  };
  rb_objspace_each_objects(on_page, &walk);
  if (walk.failure) std::rethrow_exception(walk.failure);
  return walk.pages;
}

// What holders need from the walk. The addresses hold until the next collection or compaction.
struct Marked {
  AddressSet objects;
  std::vector<Value> modules, threads;
  AddressMap<uint32_t> slot_sizes;  // by page

  void add(Value object);
};

// Keyed by address, so it must not outlive one collection.
class TypeNames {
 public:
  explicit TypeNames(Snapshot& snapshot) : snapshot_(snapshot) {}

  pagescope_name of(Value object) {
    const Value key = vm.type_key(object);
    if (const pagescope_name* known = names_.find(key)) return *known;
    const pagescope_name name = snapshot_.intern(vm.type_name(object));
    return names_[key] = name;
  }

 private:
  Snapshot& snapshot_;
  AddressMap<pagescope_name> names_;
};

// Ruby does not say where an object's malloc'd data is, so the data of one page's objects is one
// block, at an address that no block can have.
inline uint64_t data_page_of(Value object) { return vm.page_of(object) + 1; }
uint64_t data_bytes_of(Value object, uint64_t slot_size);

// `marked` may be null.
void walk_heap(Snapshot& snapshot, TypeNames& names, Marked* marked);

}  // namespace pagescope::gc::ruby
