// Which objects a full collection would keep, found without running one.
#pragma once

#include <variant>

#include "hotspot/work_list.h"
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
    if (object && marks_.insert(object)) work_.add_object(object, {});
  }
  void keep(Loader* loader) {
    if (loader && !loader->is_live) mark_classes(*loader);
  }
  void mark_classes(Loader& loader);
  void scan(const Object& object);

  Heap& heap_;
  AddressSet marks_;
  WorkList<std::monostate> work_;
  bool has_stack_chunks_ = false;
};

}  // namespace pagescope::gc::hotspot
