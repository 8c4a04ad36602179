// What a depth-first trace has yet to scan. `Note` is whatever the trace carries along with each.
#pragma once

#include <utility>
#include <vector>

#include "hotspot/heap.h"

namespace pagescope::gc::hotspot {

template <class Note>
class WorkList {
 public:
  void add_object(Address object, Note note) {
    __builtin_prefetch(reinterpret_cast<const void*>(object));
    objects_.emplace_back(object, note);
  }
  // They are not empty.
  void add_slots(Range slots, Note note) { slots_.emplace_back(slots, note); }

  // Calls scan(Object, Note) for each object, and reach(Address, Note) for what each slot holds.
  // Both may add more.
  template <class Scan, class Reach>
  void drain(Heap& heap, Scan scan, Reach reach) {
    while (!objects_.empty() || !slots_.empty()) {
      if (objects_.empty()) {
        reach_some(heap, reach);
        continue;
      }
      const auto [next, note] = objects_.back();
      objects_.pop_back();
      scan(heap.object_at(next), note);
    }
  }

 private:
  // A few at a time, so that a long array never fills the stack.
  template <class Reach>
  void reach_some(const Heap& heap, Reach reach) {
    constexpr uint64_t kBytesAtOnce = 256;
    const auto [slots, note] = slots_.back();
    const Address end = std::min(slots.end, slots.start + kBytesAtOnce);
    slots_.back().first.start = end;
    if (end == slots.end) slots_.pop_back();
    for (Address slot = slots.start; slot < end; slot += heap.layout.object.reference_size)
      reach(heap.reference_at(slot), note);
  }

  std::vector<std::pair<Address, Note>> objects_;
  std::vector<std::pair<Range, Note>> slots_;
};

}  // namespace pagescope::gc::hotspot
