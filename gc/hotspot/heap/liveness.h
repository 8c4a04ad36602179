// Which objects a full collection would keep, found without running one.
#pragma once

#include <deque>
#include <memory>

#include "hotspot/heap/heap.h"
#include "hotspot/layout/internals.h"
#include "recorder/marking/address_set.h"

namespace pagescope::gc::hotspot {

class Liveness {
 public:
  // Without `internals`, it cannot trace through the frames of virtual threads.
  Liveness(const Heap& heap, const Internals* internals);
  ~Liveness();

  void add_root(Address root);
  // Marks everything that the roots so far keep alive.
  void trace();
  // The same, after the last root.
  void finish();

  bool is_live(Address object) const { return marks_.contains(object); }
  // The end of the range, if nothing in it is alive.
  Address next_live(Range range) const { return marks_.first_in(range.start, range.end); }

  // The frames of the live virtual threads that are not running: as many as the budget allows.
  std::deque<Address> stack_chunks;

 private:
  struct Marking;

  AddressSet marks_;
  std::unique_ptr<Marking> marking_;
};

}  // namespace pagescope::gc::hotspot
