// Which objects a full collection would keep, found without running one.
#pragma once

#include <vector>

#include "hotspot/heap.h"
#include "recorder/address_set.h"

namespace pagescope::gc::hotspot {

class Liveness {
 public:
  explicit Liveness(Heap& heap) : heap_(heap) {}

  // Marks everything that `root` keeps alive, except through the frames of virtual threads.
  void trace_from(Address root);
  bool is_live(Address object) { return marks_.contains(object); }
  // The end of the range, if nothing in it is alive.
  Address next_live(Range range) { return marks_.first_in(range.start, range.end); }
  // Whether any live virtual thread has frames on the heap.
  bool has_stack_chunks() const { return has_stack_chunks_; }

 private:
  void mark(Address object) {
    if (!object || !marks_.insert(object)) return;
    __builtin_prefetch(reinterpret_cast<const void*>(object));
    objects_.push_back(object);
  }
  void keep(Loader* loader) {
    if (loader && !loader->is_live) mark_classes(*loader);
  }
  void mark_classes(Loader& loader);
  void scan(const Object& object);
  void scan_some_slots();

  Heap& heap_;
  AddressSet marks_;
  std::vector<Address> objects_;  // marked, and yet to be scanned
  std::vector<Range> slots_;
  bool has_stack_chunks_ = false;
};

// Takes a few slots off a range, so that a long array never fills a tracer's stack.
inline Range take_some(Range& slots) {
  constexpr uint64_t kBytesAtOnce = 256;
  const Range some{slots.start, std::min(slots.end, slots.start + kBytesAtOnce)};
  slots.start = some.end;
  return some;
}

}  // namespace pagescope::gc::hotspot
