// Finds what is alive without a collection, within the memory budget.
//
// A Graph is how an adapter describes its objects:
//
//   bool can_be_deferred(object);    false of an object of 8 bytes
//   void scan(object, piece);        calls mark() and continue_with()
#pragma once

#include "recorder/tracing/address_set.h"
#include "recorder/tracing/mark_stack.h"

namespace pagescope::gc {

template <class Graph>
class Marker {
 public:
  Marker(Graph& graph, AddressSet& marks) : graph_(graph), marks_(marks), stack_(marks) {}

  void mark(uint64_t object) {
    if (!object || !marks_.insert(object)) return;
    if (stack_.is_full())
      return graph_.can_be_deferred(object) ? stack_.defer(object) : scan_now(object);
    __builtin_prefetch(reinterpret_cast<const void*>(object));
    stack_.push({object, 0, 0});
  }
  // At most once in a scan, and before any mark().
  void continue_with(uint64_t object, uint32_t piece) { stack_.push({object, 0, piece}); }

  // Marks everything that the marked objects keep alive.
  void drain() {
    while (!stack_.is_empty() || stack_.has_deferred()) {
      if (stack_.is_empty()) {
        stack_.refill([&](uint64_t object) { return graph_.can_be_deferred(object); },
                      [](uint64_t) { return 0U; });
      } else {
        const MarkStack::Item next = stack_.pop();
        graph_.scan(next.object, next.piece);
      }
    }
  }

 private:
  [[gnu::noinline]] void scan_now(uint64_t object) { graph_.scan(object, 0); }

  Graph& graph_;
  AddressSet& marks_;
  MarkStack stack_;
};

}  // namespace pagescope::gc
