// Follows references from one named root after another, within the memory budget. It goes over the
// roots twice. The survey finds which objects are shared (sharing.h). Then each object is counted
// at the first root that reaches it, by the shortest path that there is room to find.
//
// A Graph is how an adapter describes its objects. Each helper of a crew gets a copy of it.
//
//   using Shape = ...;                       what all objects of a type have in common
//   unsigned granule_bits();                 see Sharing
//   uint64_t type_of(object);                never 0, and below 2^47
//   Shape shape_of(object);                  its `name` is what they are counted under, and
//                                            `is_container` says that its fields are not the user's
//   bool needs_leader(Shape);                a visit calls the runtime, which no helper may do
//   bool folds(object);                      see PathTree::fold
//   bool is_leaf(object);                    it refers to nothing; true of any object of 8 bytes
//   bool can_be_deferred(object);            true of all but leaves, and false of one of 8 bytes
//   void visit(object, piece, Place&, Visitor&);    calls count(), reach() and continue_with()
#pragma once

#include <deque>

#include "recorder/marking/team.h"
#include "recorder/tracing/visitor.h"

namespace pagescope::gc {

template <class Graph>
class Tracer {
 public:
  Tracer(Graph& graph, AddressSet& reached, HolderSink& sink, const Staffing& staffing = {})
      : trace_(reached, sink, graph.granule_bits()),
        leader_(graph, trace_, staffing.stack_limit),
        team_(*this, leader_, staffing) {}

  // trace_roots() calls the rest. It must name the same roots each time that it is called.
  template <class TraceRoots>
  void run(TraceRoots trace_roots) {
    if (table_.sink().wants_tree()) survey(trace_roots);
    trace_roots();
    end_holder();
    forget_paths();
  }

  // As the Visitor's.
  bool matters(uint64_t object) { return !has_stopped_ && leader_.matters(object); }
  bool is_new(uint64_t object) { return !has_stopped_ && leader_.is_new(object); }
  bool is_surveying() const { return leader_.is_surveying(); }

  // Keeps other roots from reaching it. Only trace_reserved() does.
  void reserve(uint64_t object) {
    is_surveying() ? sharing_.set(object, State::shared) : void(trace_.reached.insert(object));
    if (is_surveying()) reserved_.push_back(object);
  }
  void trace_reserved(uint64_t object, const RootName& root) {
    is_surveying() ? sharing_.set(object, State::unreached) : void(trace_.reached.erase(object));
    trace(object, root);
    reserve(object);
  }

  void trace(uint64_t object, const RootName& root) {
    trace_with(root, [&](Visitor<Graph>& visitor, PathId path) { visitor.reach(object, path); });
  }
  // For a root of many objects: seed(visitor, path) reaches each.
  template <class Seed>
  void trace_with(const RootName& root, Seed seed) {
    if (has_stopped_ || (is_surveying() && root.takes_the_rest)) return;
    if (root.holder() != holder_) begin_holder(root);
    leader_.begin_root();
    seed(leader_, is_surveying() ? PathId{} : start_of(root));
    team_.drain();
  }
  // For a group that is worth knowing of even if it holds nothing.
  void mention(const Group& group) {
    const RootName root{group.label, {}, true, &group, nullptr, true};
    trace_with(root, [&](Visitor<Graph>& /*visitor*/, PathId path) { table_.mention(path); });
  }

 private:
  using State = Sharing::State;
  using Lane = Visitor<Graph>;
  friend Team<Tracer, Lane>;

  template <class TraceRoots>
  void survey(TraceRoots& trace_roots) {
    leader_.set_surveying(true);
    trace_roots();
    for (const uint64_t object : std::exchange(reserved_, {}))
      sharing_.set(object, State::unreached);
    table_.has_tree = !has_stopped_;
    table_.has_tree ? sharing_.finish() : give_up_survey();
    forget_places();
    holder_.clear();
    has_stopped_ = false;
    for (Lane* lane : team_.lanes()) lane->set_surveying(false);
  }

  void give_up_survey() {
    sharing_.abandon();
    do {  // to take the deferred objects out of the bitmap
      for (Lane* lane : team_.lanes()) lane->drop_work();
    } while (team_.gather());
    table_.sink().omit("retained sizes are left out, to keep the profiler within its budget");
  }

  void begin_holder(const RootName& root) {
    holder_ = root.holder();
    if (is_surveying()) return sharing_.begin_holder(holder_);
    end_holder();
    if (table_.paths.is_large()) forget_paths();
    const bool is_single = !root.takes_the_rest && (!root.group || root.group->members <= 1);
    trace_.exactness.begin_holder(table_.has_tree && is_single);
  }

  void end_holder() {
    trace_.exactness.end_holder([&](const auto& visit) {
      for (Lane* lane : team_.lanes()) lane->places.for_each_of_holder(visit);
    });
    for (Lane* lane : team_.lanes()) lane->places.end_holder();
  }

  PathId start_of(const RootName& root) {
    if (table_.paths.is_large() && root.name != root_name_) forget_paths();
    root_name_ = root.name;
    return table_.begin_root(root);
  }

  void forget_places() {
    for (Lane* lane : team_.lanes()) lane->places.clear();
    for (Lane* lane : team_.lanes()) lane->places.counts.write();
    trace_.exactness.give_up();
    table_.forget_places();
  }
  void forget_paths() {
    table_.end_root();
    forget_places();
    table_.forget_paths();
  }

  // For the Team.
  bool needs_tidying() const { return table_.has_many_places() || budget::is_spent(); }
  bool tidy() {
    if (table_.has_many_places()) forget_places();
    has_stopped_ = budget::is_spent();
    if (has_stopped_ && !is_surveying()) {
      trace_.exactness.give_up();
      table_.sink().omit(
          "the profiler reached its memory budget while it traced holders, so some of the "
          "program's objects are shown as held by the runtime");
    }
    return !has_stopped_;
  }
  bool refill() { return leader_.stack.has_deferred() && (leader_.refill(), true); }
  void set_contended(bool is_contended) {
    trace_.reached.set_contended(is_contended);
    sharing_.set_contended(is_contended);
    for (Lane* lane : team_.lanes()) lane->places.counts.settle_weights();
  }
  std::unique_ptr<Lane> new_lane(size_t stack_limit) {
    return std::make_unique<Lane>(leader_, stack_limit);
  }

  Trace trace_;
  HolderTable& table_ = trace_.table;
  Sharing& sharing_ = trace_.sharing;
  Lane leader_;
  Team<Tracer, Lane> team_;

  bool has_stopped_ = false;
  std::deque<uint64_t> reserved_;
  std::string holder_, root_name_;  // that are being traced
};

}  // namespace pagescope::gc
