// Drives the hooks over every page, between the end of marking and the start of sweeping.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "recorder/adapter.h"
#include "recorder/marking/address_set.h"
#include "recorder/output/serializer.h"
#include "ruby/layout/vm.h"

namespace pagescope::gc::ruby {

// Calls visit(first slot, end, slot size) for each page in use. Returns how many there are.
template <class Visit>
size_t for_each_page(Visit visit) {
  struct Walk {
    Visit& visit;
    size_t pages;
    Relay relay;
  } walk{visit, 0, {}};
  const auto on_page = [](void* start, void* end, size_t stride, void* data) {
    Walk& self = *static_cast<Walk*>(data);
    ++self.pages;
    const auto visit_page = [&] {
      self.visit(reinterpret_cast<Value>(start), reinterpret_cast<Value>(end), stride);
    };
    return self.relay.run(visit_page) ? kContinue : kStop;
  };
  rb_objspace_each_objects(on_page, &walk);
  walk.relay.rethrow();
  return walk.pages;
}

template <class Visit>
void for_each_object(Visit visit) {
  for_each_page([&](Value first, Value end, size_t slot_size) {
    for (Value object = first; object < end; object += slot_size)
      if (is_in_use(object)) visit(object);
  });
}

// What holders need from the walk. The addresses hold until the next collection or compaction.
struct Marked {
  // No slot is under 40 bytes, so one bitmap serves both: the tracer has an object's first two
  // bits, and the third says that it is to be counted. The tracer takes any two set bits side by
  // side for a deferred object, so the fourth must stay clear.
  AddressSet bits;
  static uint64_t counted_bit(Value object) { return object + 16; }

  // We did the marking, so until the walk an object's first bit says that it is alive.
  bool is_ours = false;
  bool is_swept = false;  // so every object is alive, counted or not

  std::deque<Value> threads;
  std::deque<Value> first_modules;  // of each page that has one: there may be millions in all
  std::deque<Value> first_procs;
  AddressMap<uint32_t> slot_sizes;  // by page

  void add_if_root(Value object);
  void for_each_module(const std::function<void(Value)>& visit);
  void for_each_proc(const std::function<void(Value)>& visit);

 private:
  void for_each_from(const std::deque<Value>& firsts, bool (*is_wanted)(Value),
                     const std::function<void(Value)>& visit);
};

// Keyed by address, so it must not outlive one collection.
class TypeNames {
 public:
  explicit TypeNames(SnapshotWriter& snapshot) : snapshot_(snapshot) {}

  pagescope_name of(Value object) {
    const Value key = vm.type_key(object);
    const pagescope_name* known = names_.find(key);
    return known ? *known : add(key, object);
  }

 private:
  // More than an application has. A larger cache would take room that malloc's bitmaps need later.
  static constexpr size_t kMostCached = 48'000;

  [[gnu::noinline]] pagescope_name add(Value key, Value object) {
    if (names_.size() >= kMostCached) names_.clear();
    const pagescope_name name = snapshot_.intern(vm.type_name(object));
    return names_.remember(key) = name;
  }

  SnapshotWriter& snapshot_;
  AddressMap<pagescope_name> names_;
};

// What an object has from malloc, by Ruby's own count.
struct Data {
  uint64_t bytes = 0;
  uint64_t block = 0;  // where it starts, for a large String, Array or Hash
  uint64_t page = 0;   // that it is recorded on
};
Data data_of(Value object, uint64_t slot_size);

// `marked` may be null.
void walk_heap(const HeapOutput& out, TypeNames& names, Marked* marked);

}  // namespace pagescope::gc::ruby
