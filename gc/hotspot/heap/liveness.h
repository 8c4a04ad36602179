// Which objects a full collection would keep, found without running one.
#pragma once

#include <deque>

#include "hotspot/heap/heap.h"
#include "hotspot/layout/internals.h"
#include "recorder/tracing/address_set.h"
#include "recorder/tracing/marker.h"

namespace pagescope::gc::hotspot {

class Liveness {
 public:
  // Without `internals`, it cannot trace through the frames of virtual threads.
  Liveness(Heap& heap, const Internals* internals) : heap_(heap), internals_(internals) {}

  // Marks everything that `root` keeps alive.
  void trace_from(Address root);

  bool is_live(Address object) { return marks_.contains(object); }
  // The end of the range, if nothing in it is alive.
  Address next_live(Range range) { return marks_.first_in(range.start, range.end); }

  // The frames of the live virtual threads that are not running: as many as the budget allows.
  std::deque<Address> stack_chunks;

 private:
  friend class Marker<Liveness>;

  void mark(Address object) { marker_.mark(object); }
  void keep(Loader* loader) {
    if (loader && !loader->is_live) mark_classes(*loader);
  }
  bool can_be_deferred(Address object) { return heap_.object_at(object).size > sizeof(Address); }
  void scan(Address address, uint32_t piece);
  void mark_classes(Loader& loader);
  void scan_fields(const Object& object);
  void scan_slots(const Object& object, uint32_t piece);
  void scan_frames(const Object& chunk);

  Heap& heap_;
  const Internals* const internals_;
  AddressSet marks_;
  Marker<Liveness> marker_{*this, marks_};
};

}  // namespace pagescope::gc::hotspot
