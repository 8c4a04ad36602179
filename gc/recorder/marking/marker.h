// Finds what is alive without a collection, within the memory budget.
//
// A Graph is how an adapter describes its objects. Each helper of a crew gets a copy of it.
//
//   bool can_be_deferred(object);               false of an object of 8 bytes
//   void scan(object, piece, MarkingLane&);     calls mark() and continue_with()
#pragma once

#include "recorder/marking/address_set.h"
#include "recorder/marking/lookahead.h"
#include "recorder/marking/team.h"

namespace pagescope::gc {

// One thread's part of the marking.
template <class Graph>
class MarkingLane {
 public:
  MarkingLane(Graph its_graph, AddressSet& marks, size_t stack_limit, bool is_leader)
      : graph(std::move(its_graph)),
        stack(marks, stack_limit),
        batch(stack_limit),
        marks_(marks),
        is_leader_(is_leader) {}

  // For Graph::scan.
  [[gnu::always_inline]] void mark(uint64_t object) {
    if (!object || batch.takes(object, 0)) return;
    const auto follow_oldest = [this](const auto& oldest) __attribute__((always_inline)) {
      follow(oldest);
    };
    ahead_.add({object, &cursor_.word_of(object), 0}, follow_oldest);
  }
  // In the first piece's scan, and before any mark().
  void continue_with(uint64_t object, uint32_t pieces) { stack.push({object, 0, 1, pieces - 1}); }
  // For an object that can be scanned only by calling the runtime, which only the leader may do. If
  // this returns true, stop scanning: the leader will scan the object again.
  bool leaves_to_leader(uint64_t object) {
    if (is_leader_) return false;
    stack.push({object, 0});
    return needs_leader = true;
  }

  // For the Team.
  bool work(uint32_t visits) {
    while (visits && !needs_leader) {
      if (!stack.is_empty()) {
        const MarkStack::Item next = stack.pop();
        SortedBatch::is_for(next) ? scan_long_array(next)
                                  : graph.scan(next.object(), next.piece(), *this);
        --visits;
      } else if (!ahead_.is_empty()) {
        follow(ahead_.take());
      } else if (!batch.is_empty()) {
        batch.release_some(marking());
      } else {
        return false;
      }
    }
    return true;
  }
  void flush() {
    while (!ahead_.is_empty()) follow(ahead_.take());
  }
  void take_over_from(const MarkingLane& /*donor*/) {}

  Graph graph;
  MarkStack stack;
  SortedBatch batch;
  bool needs_leader = false;

 private:
  auto marking() {
    return [this](uint64_t object, uint32_t /*note*/) { mark(object); };
  }
  [[gnu::noinline]] void scan_long_array(MarkStack::Item item) {
    const auto scan = [&](MarkStack::Item next) { graph.scan(next.object(), next.piece(), *this); };
    batch.work_on(item, stack, scan, marking());
  }

  [[gnu::always_inline]] void follow(const Lookahead::Reference& reference) {
    if (!marks_.insert(reference.object, *reference.marks)) return;
    stack.is_full() ? set_aside(reference.object) : stack.push({reference.object, 0});
  }
  [[gnu::noinline]] void set_aside(uint64_t object) {
    graph.can_be_deferred(object) ? stack.defer(object) : graph.scan(object, 0, *this);
  }

  AddressSet& marks_;
  AddressSet::Cursor cursor_{marks_};
  const bool is_leader_;
  Lookahead ahead_;
};

template <class Graph>
class Marker {
 public:
  Marker(Graph graph, AddressSet& marks, const Staffing& staffing = {})
      : marks_(marks),
        leader_(std::move(graph), marks, staffing.stack_limit, true),
        team_(*this, leader_, staffing) {}

  void add_root(uint64_t object) { leader_.mark(object); }
  // Marks the roots, and everything that they keep alive.
  void drain() { team_.drain(); }

 private:
  using Lane = MarkingLane<Graph>;
  friend Team<Marker, Lane>;

  static bool needs_tidying() { return false; }
  static bool tidy() { return true; }
  void set_contended(bool is_contended) { marks_.set_contended(is_contended); }
  std::unique_ptr<Lane> new_lane(size_t stack_limit) {
    return std::make_unique<Lane>(leader_.graph, marks_, stack_limit, false);
  }
  bool refill() {
    if (!leader_.stack.has_deferred()) return false;
    leader_.stack.refill([&](uint64_t object) { return leader_.graph.can_be_deferred(object); },
                         [](uint64_t) { return 0U; });
    return true;
  }

  AddressSet& marks_;
  Lane leader_;
  Team<Marker, Lane> team_;
};

}  // namespace pagescope::gc
