// Follows references from one named root after another, within the memory budget. It goes over the
// roots twice. The survey finds which objects are shared (sharing.h). Then each object is counted
// at the first root that reaches it, by the shortest path that there is room to find.
//
// A Graph is how an adapter describes its objects:
//
//   using Shape = ...;                       what all objects of a type have in common
//   unsigned granule_bits();                 see Sharing
//   uint64_t type_of(object);                never 0, and below 2^47
//   Shape shape_of(object);                  its `name` is what they are counted under, and
//                                            `is_container` says that its fields are not the user's
//   bool folds(object);                      see PathTree::fold
//   bool is_leaf(object);                    it refers to nothing; true of any object of 8 bytes
//   void visit(object, piece, Place&, Tracer&);    calls count(), reach() and continue_with()
#pragma once

#include <deque>
#include <optional>

#include "recorder/tracing/deferred_paths.h"
#include "recorder/tracing/exactness.h"
#include "recorder/tracing/mark_stack.h"
#include "recorder/tracing/places.h"
#include "recorder/tracing/sharing.h"

namespace pagescope::gc {

template <class Graph>
class Tracer {
 public:
  using Place = gc::Place<typename Graph::Shape>;

  Tracer(Graph& graph, AddressSet& reached, HolderSink& sink,
         size_t stack_limit = MarkStack::usual_limit())
      : graph_(graph), reached_(reached), table_(sink), stack_(reached, stack_limit) {}

  // trace_roots() calls the next few. It must name the same roots each time that it is called.
  template <class TraceRoots>
  void run(TraceRoots trace_roots) {
    if (table_.sink().wants_tree()) survey(trace_roots);
    trace_roots();
    exactness_.end_holder(places_.all());
    forget_paths();
  }

  // Whether tracing from it could change anything.
  bool matters(uint64_t object) {
    return object && !has_stopped_ && (is_surveying_ || !reached_.contains(object));
  }
  // Whether no root has reached it yet.
  bool is_new(uint64_t object) {
    return is_surveying_ ? object && sharing_.state_of(object) == State::unreached
                         : matters(object);
  }
  bool is_surveying() const { return is_surveying_; }

  // Keeps other roots from reaching it. Only trace_reserved() does.
  void reserve(uint64_t object) {
    is_surveying_ ? sharing_.set(object, State::shared) : void(reached_.insert(object));
    if (is_surveying_) reserved_.push_back(object);
  }
  void trace_reserved(uint64_t object, const RootName& root) {
    is_surveying_ ? sharing_.set(object, State::unreached) : void(reached_.erase(object));
    trace(object, root);
    reserve(object);
  }

  void trace(uint64_t object, const RootName& root) {
    trace_with(root, [&](PathId path) { reach(object, path); });
  }
  // For a root of many objects: seed(path) calls reach() for each.
  template <class Seed>
  void trace_with(const RootName& root, Seed seed) {
    if (has_stopped_ || (is_surveying_ && root.takes_the_rest)) return;
    if (root.holder() != holder_) begin_holder(root);
    note_ = kOwn;
    seed(is_surveying_ ? PathId{} : start_of(root));
    is_surveying_ ? drain<true>() : drain<false>();
  }
  // For a group that is worth knowing of even if it holds nothing.
  void mention(const Group& group) {
    const RootName root{group.label, {}, true, &group, nullptr, true};
    trace_with(root, [&](PathId path) { table_.mention(path); });
  }

  // The rest is for Graph::visit.
  [[gnu::always_inline]] void reach(uint64_t object, PathId path) {
    if (!object) return;
    if (is_surveying_) return reach_in_survey(object);
    if (!reached_.insert(object))
      return exactness_.is_possible() ? note_second_way(object, path) : void();
    if (stack_.is_full()) return set_aside(object, path);
    push(object, static_cast<uint32_t>(path));
  }

  // At most once in a visit, and before any reach().
  void continue_with(uint64_t object, const Place& place, uint32_t piece) {
    stack_.push({object, is_surveying_ ? note_ : static_cast<uint32_t>(place.path), piece});
  }

  // Where the place's reference number `index` leads. find() is called once, and gives a label or
  // a path.
  template <class Find>
  PathId step(Place& place, size_t index, Find find) {
    if (is_surveying_) return {};
    if (index >= place.steps.size()) place.steps.resize(index + 1);
    std::optional<PathId>& known = place.steps[index];
    if constexpr (std::is_same_v<decltype(find()), PathId>)
      return known ? *known : known.emplace(find());
    else
      return known ? *known : known.emplace(step(place, find()));
  }
  PathId step(const Place& place, std::string_view label) {
    const bool is_inside = place.shape.is_container || label == HolderTable::kElements;
    return step(place.path, {label, place.type, is_inside ? format::branch_kind::kInside : ""});
  }
  PathId step(PathId from, const Step& step) {
    return is_surveying_ ? PathId{} : table_.paths.step(from, step);
  }
  // The elements of a long array are there.
  void note_bulk(PathId path) {
    if (!is_surveying_) table_.paths.note_bulk(path);
  }

  // If not, count() and count_data() do nothing.
  bool is_counting() const { return !is_surveying_ || is_shared_; }
  void count(Place& place, uint64_t page, uint64_t bytes) {
    if (is_surveying_) return weigh(bytes ? bytes : kUsualObjectBytes);
    places_.count(place, is_shared_, page, bytes);
  }
  // For what an object keeps on another page, perhaps under another type.
  void count_data(Place& place, pagescope_name type, uint64_t page, uint64_t bytes) {
    if (is_surveying_) return weigh(bytes);
    places_.count_data(place, is_shared_, type, page, bytes);
  }

  // These are only for when it is not surveying.
  void note(const Place& place, const format::Sign& sign) { table_.add(place.path, sign); }
  // It has `bytes` of storage.
  void note_container(const Place& place, uint64_t entries, uint64_t room, uint64_t bytes) {
    if (bytes < kLeastOversizedBytes || entries > room / kOversize) return;
    table_.add(place.path, format::Sign{0, format::sign_kind::kOversized, place.shape.name, 1,
                                        entries, room, bytes});
  }
  // Call it before `parent` is reached.
  void note_slice(const Place& place, pagescope_name type, uint64_t length, uint64_t parent,
                  uint64_t parents_length) {
    if (parents_length < kLeastParentLength) return;
    const bool is_kept_by_it = is_new(parent) && (is_shared_ || !sharing_.is_shared(parent));
    table_.add(place.path, format::Sign{0, format::sign_kind::kSlice, type, 1, length,
                                        is_kept_by_it ? parents_length : 0, 0});
  }

 private:
  using State = Sharing::State;
  // What the survey notes with an object: it is this holder's, or it has turned out to be shared,
  // and is where the holder came upon that or lies behind such an object.
  enum Note : uint32_t { kOwn, kEntry, kBehind };

  static constexpr uint32_t kVisitsPerCheck = 64;
  static constexpr uint64_t kUsualObjectBytes = 64;
  // No container that merely grew has this many times the room that it needs.
  static constexpr uint64_t kOversize = 8, kLeastOversizedBytes = 1024;
  static constexpr uint64_t kLeastParentLength = 256;

  template <class TraceRoots>
  void survey(TraceRoots& trace_roots) {
    is_surveying_ = true;
    trace_roots();
    for (const uint64_t object : std::exchange(reserved_, {}))
      sharing_.set(object, State::unreached);
    table_.has_tree = !has_stopped_;
    if (table_.has_tree) sharing_.finish();
    if (!table_.has_tree) give_up_survey();
    forget_places();
    holder_.clear();
    is_surveying_ = has_stopped_ = false;
  }

  void give_up_survey() {
    sharing_.abandon();
    while (!stack_.is_empty() || refill_survey()) stack_.pop();
    sharing_.abandon();
    table_.sink().omit("retained sizes are left out, to keep the profiler within its budget");
  }

  void begin_holder(const RootName& root) {
    holder_ = root.holder();
    if (is_surveying_) return sharing_.begin_holder(holder_);
    exactness_.end_holder(places_.all());
    if (table_.paths.is_large()) forget_paths();
    const bool is_single = !root.takes_the_rest && (!root.group || root.group->members <= 1);
    exactness_.begin_holder(places_.all().size(), table_.has_tree && is_single);
  }

  PathId start_of(const RootName& root) {
    if (table_.paths.is_large() && root.name != root_name_) forget_paths();
    root_name_ = root.name;
    return table_.begin_root(root);
  }

  [[gnu::noinline]] void note_second_way(uint64_t object, PathId path) {
    if (!sharing_.is_shared(object)) exactness_.note_second_way(graph_.type_of(object), path);
  }

  void push(uint64_t object, uint32_t note) {
    __builtin_prefetch(reinterpret_cast<const void*>(object));  // NOLINT(performance-no-int-to-ptr)
    stack_.push({object, note, 0});
  }

  void reach_in_survey(uint64_t object) {
    const State state = sharing_.reach(object);
    if (state == State::of_this_holder || state == State::shared) return;
    const Note note = state == State::unreached ? kOwn : note_ == kOwn ? kEntry : kBehind;
    stack_.is_full() ? set_aside_in_survey(object, note) : push(object, note);
  }

  void weigh(uint64_t bytes) {
    if (is_shared_) sharing_.weigh(bytes);
  }

  [[gnu::always_inline]] Place& place_of(uint64_t object, PathId path) {
    const uint64_t type = graph_.type_of(object);
    Place* known = places_.find(type, path);
    return known ? *known : add_place(object, type, path);
  }

  [[gnu::noinline]] Place& add_place(uint64_t object, uint64_t type, PathId path) {
    typename Graph::Shape shape = graph_.shape_of(object);
    const PathId folded = !is_surveying_ && graph_.folds(object)
                              ? table_.paths.fold(path, type, shape.is_container)
                              : path;
    return places_.add(type, path, folded, std::move(shape));
  }

  [[gnu::always_inline]] void visit_in_survey(uint64_t object, uint32_t piece, uint32_t note) {
    if (note == kEntry) sharing_.enter(object);
    is_shared_ = note != kOwn;
    note_ = is_shared_ ? kBehind : kOwn;
    Place& place = place_of(object, {});
    if (is_shared_ && place.may_own && piece == 0) count_owned(object, place);
    graph_.visit(object, piece, place, *this);
  }

  [[gnu::always_inline]] void visit(uint64_t object, uint32_t piece, PathId path) {
    Place& place = place_of(object, path);
    is_shared_ = sharing_.is_shared(object);
    if (piece == 0) {
      if (place.may_own) count_owned(object, place);
      if (is_shared_ || (samples_ && samples_->may_have(object))) look_up(object, place.path);
    }
    graph_.visit(object, piece, place, *this);
  }

  [[gnu::noinline]] void look_up(uint64_t object, PathId path) {
    if (auto sharers = is_shared_ ? sharing_.sharers_of(object) : std::nullopt)
      table_.add(path, *std::move(sharers));
    if (samples_ && samples_->may_have(object))
      samples_->for_each_of(object, [&](const auto& sample) { table_.add(path, sample); });
  }

  [[gnu::noinline]] void count_owned(uint64_t object, Place& place) {
    owned_->for_each_of(object, place.shape.name, [&](uint64_t owner, uint64_t bytes) {
      count_data(place, place.shape.name, owner, bytes);
    });
  }

  void forget_places() {
    places_.clear();
    exactness_.give_up();
    table_.forget_places();
  }
  void forget_paths() {
    places_.clear();
    exactness_.give_up();
    table_.forget_paths();
  }

  // The survey has no other use for `reached_`, so the stack may keep its deferred objects there.
  [[gnu::noinline]] void set_aside_in_survey(uint64_t object, Note note) {
    if (!graph_.is_leaf(object)) return reached_.insert(object), stack_.defer(object);
    if (note == kOwn) return;
    const auto outer = std::pair(note_, is_shared_);
    visit_in_survey(object, 0, note);
    std::tie(note_, is_shared_) = outer;
  }

  bool refill_survey() {
    if (!stack_.has_deferred()) return false;
    stack_.refill([](uint64_t /*object*/) { return true; },
                  [&](uint64_t object) {
                    reached_.erase(object);
                    return sharing_.state_of(object) == State::shared ? kEntry : kOwn;
                  });
    return !stack_.is_empty();
  }

  [[gnu::noinline]] void set_aside(uint64_t object, PathId path) {
    if (graph_.is_leaf(object)) {
      const bool was_shared = is_shared_;
      visit(object, 0, path);
      is_shared_ = was_shared;
      return;
    }
    stack_.defer(object);
    deferred_paths_.add(graph_.type_of(object), place_of(object, path).path, table_);
  }

  bool refill() {
    if (!stack_.has_deferred()) return false;
    stack_.refill([&](uint64_t object) { return !graph_.is_leaf(object); },
                  [&](uint64_t object) {
                    return static_cast<uint32_t>(deferred_paths_.of(graph_.type_of(object)));
                  });
    if (stack_.has_deferred()) return true;
    deferred_paths_.clear();
    return !stack_.is_empty();
  }

  // The survey goes deep first, so that all that lies behind an entry comes right after it.
  template <bool kIsSurvey>
  void drain() {
    while (!stack_.is_empty() || (kIsSurvey ? refill_survey() : refill())) {
      if (++visits_ % kVisitsPerCheck == 0 && !keep_within_budget()) return;
      const auto [object, note, piece] = kIsSurvey ? stack_.pop() : stack_.pop_nearest();
      if constexpr (kIsSurvey)
        visit_in_survey(object, piece, note);
      else
        visit(object, piece, static_cast<PathId>(note));
    }
  }

  bool keep_within_budget() {
    if (table_.has_many_places()) forget_places();
    has_stopped_ = budget::is_spent();
    if (has_stopped_ && !is_surveying_) {
      exactness_.give_up();
      table_.sink().omit(
          "the profiler reached its memory budget while it traced holders, so some of the "
          "program's objects are shown as held by the runtime");
    }
    return !has_stopped_;
  }

  Graph& graph_;
  AddressSet& reached_;
  HolderTable table_;
  OwnedBytes* const owned_ = table_.sink().owned();
  const HeldSamples* const samples_ = table_.sink().samples();
  MarkStack stack_;
  uint32_t visits_ = 0;
  bool has_stopped_ = false;

  Sharing sharing_{graph_.granule_bits()};
  bool is_surveying_ = false;
  std::deque<uint64_t> reserved_;
  // Of the object that is being visited.
  bool is_shared_ = false;
  uint32_t note_ = kOwn;

  Places<typename Graph::Shape> places_{table_};
  DeferredPaths deferred_paths_;
  Exactness exactness_{table_.paths};
  std::string holder_, root_name_;  // that are being traced
};

}  // namespace pagescope::gc
