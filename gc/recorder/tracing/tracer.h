// Follows references from one named root after another, within the memory budget. An object belongs
// to the first root that reaches it.
//
// A Graph is how an adapter describes its objects:
//
//   using Shape = ...;                       what all objects of a type have in common
//   uint64_t type_of(object);                never 0, and below 2^47
//   Shape shape_of(object);                  its `name` is what they are counted under
//   bool folds(object);                      see HolderTable::fold
//   bool is_leaf(object);                    it refers to nothing; true of any object of 8 bytes
//   void visit(object, piece, Place&, Tracer&);    calls count(), reach() and continue_with()
#pragma once

#include <deque>
#include <optional>

#include "recorder/tracing/holder_table.h"
#include "recorder/tracing/mark_stack.h"

namespace pagescope::gc {

struct RootName {
  std::string_view name;
  std::string_view step = {};  // from the name to the object, such as ", local Row"
  bool is_leaf = false;        // all that it holds is counted at the root itself
};

// The objects of one type that were reached at one path.
template <class Shape>
struct Place {
  Shape shape;
  uint64_t type;
  PathId path;  // folded
  PlaceId id;
  bool may_own;  // memory outside the heap
  std::vector<std::optional<PathId>> steps{};
  uint64_t page = 0, objects = 0, bytes = 0;  // not yet in the table
};

template <class Graph>
class Tracer {
 public:
  using Place = gc::Place<typename Graph::Shape>;

  Tracer(Graph& graph, AddressSet& reached, HolderSink& sink,
         size_t stack_limit = MarkStack::usual_limit())
      : graph_(graph), reached_(reached), table_(sink), stack_(reached, stack_limit) {}

  bool is_new(uint64_t object) { return object && !has_stopped_ && !reached_.contains(object); }
  // Keeps other roots from reaching it, until it is traced as a root itself.
  void reserve(uint64_t object) { reached_.insert(object); }

  // `object` is new or reserved.
  void trace(uint64_t object, const RootName& root) {
    trace_with(root, [&](PathId path) {
      reached_.insert(object);
      stack_.push({object, static_cast<uint32_t>(path), 0});
    });
  }

  // For a root of many objects: seed(path) calls reach() for each.
  template <class Seed>
  void trace_with(const RootName& root, Seed seed) {
    if (has_stopped_) return;
    if (table_.has_many_paths()) {
      forget_places();
      table_.forget_paths();
    }
    seed(table_.step(table_.root(root.name, root.is_leaf), 0, root.step));
    drain();
  }

  void finish() {
    forget_places();
    table_.forget_paths();
  }

  // The rest is for Graph::visit.
  void reach(uint64_t object, PathId path) {
    if (!object || !reached_.insert(object)) return;
    if (stack_.is_full()) return set_aside(object, path);
    __builtin_prefetch(reinterpret_cast<const void*>(object));  // NOLINT(performance-no-int-to-ptr)
    stack_.push({object, static_cast<uint32_t>(path), 0});
  }

  // At most once in a visit, and before any reach().
  void continue_with(uint64_t object, const Place& place, uint32_t piece) {
    stack_.push({object, static_cast<uint32_t>(place.path), piece});
  }

  // Where the place's reference number `index` leads. label() is called once.
  template <class Label>
  PathId step(Place& place, size_t index, Label label) {
    if (index >= place.steps.size()) place.steps.resize(index + 1);
    std::optional<PathId>& known = place.steps[index];
    return known ? *known : known.emplace(step(place, label()));
  }
  PathId step(const Place& place, std::string_view label) {
    return table_.step(place.path, place.type, label);
  }

  void count(Place& place, uint64_t page, uint64_t bytes) {
    if (page != place.page) settle(place, page);
    ++place.objects;
    place.bytes += bytes;
  }
  // For what an object keeps on another page, perhaps under another type.
  void count_data(const Place& place, pagescope_name type, uint64_t page, uint64_t bytes) {
    if (type == place.shape.name) return table_.count(place.id, page, 1, bytes);
    std::optional<PlaceId>& id = data_places_[key_of(type + 1, place.path)];
    if (!id) id = table_.place(place.path, type);
    table_.count(*id, page, 1, bytes);
  }

 private:
  static constexpr size_t kMostDeferredTypes = 1024;
  static constexpr uint32_t kVisitsPerCheck = 64;

  static uint64_t key_of(uint64_t type, PathId path) {
    return static_cast<uint64_t>(path) << (64 - HolderTable::kIdBits) | type;
  }

  Place& place_of(uint64_t object, PathId path) {
    const uint64_t type = graph_.type_of(object);
    Place* const* known = places_by_key_.find(key_of(type, path));
    return known ? **known : add_place(object, type, path);
  }

  [[gnu::noinline]] Place& add_place(uint64_t object, uint64_t type, PathId path) {
    typename Graph::Shape shape = graph_.shape_of(object);
    const PathId folded = graph_.folds(object) ? table_.fold(path, type) : path;
    Place* const* same = places_by_key_.find(key_of(type, folded));
    if (!same)
      places_.push_back({shape, type, folded, table_.place(folded, shape.name),
                         owned_ && owned_->has_type(shape.name)});
    Place* place = same ? *same : &places_.back();
    places_by_key_[key_of(type, folded)] = place;
    return *(places_by_key_[key_of(type, path)] = place);
  }

  [[gnu::always_inline]] void visit(uint64_t object, uint32_t piece, PathId path) {
    Place& place = place_of(object, path);
    if (place.may_own && piece == 0) count_owned(object, place);
    graph_.visit(object, piece, place, *this);
  }

  [[gnu::noinline]] void count_owned(uint64_t object, const Place& place) {
    owned_->for_each_of(object, place.shape.name, [&](uint64_t owner, uint64_t bytes) {
      table_.count(place.id, owner, 1, bytes);
    });
  }

  void settle(Place& place, uint64_t next_page) {
    if (place.objects) table_.count(place.id, place.page, place.objects, place.bytes);
    place.page = next_page;
    place.objects = place.bytes = 0;
  }

  void forget_places() {
    for (Place& place : places_) settle(place, 0);
    places_.clear();
    places_by_key_.clear();
    data_places_.clear();
    table_.forget_places();
  }

  // A deferred object's own path is lost, so we keep what the paths of its type have in common.
  [[gnu::noinline]] void set_aside(uint64_t object, PathId path) {
    if (graph_.is_leaf(object)) return visit(object, 0, path);
    stack_.defer(object);
    const uint64_t type = graph_.type_of(object);
    if (graph_.folds(object)) path = table_.fold(path, type);
    if (deferred_paths_.size() < kMostDeferredTypes) deferred_paths_[type];
    std::optional<PathId>& shared = deferred_path_of(type);
    if (shared && shared != path) {
      table_.sink().omit("to stay within its memory budget, the profiler cut some paths short");
      path = table_.shared_start(*shared, path);
    }
    shared = path;
  }

  std::optional<PathId>& deferred_path_of(uint64_t type) {
    std::optional<PathId>* own = deferred_paths_.find(type);
    return own ? *own : other_deferred_path_;
  }

  bool refill() {
    if (!stack_.has_deferred()) return false;
    stack_.refill([&](uint64_t object) { return !graph_.is_leaf(object); },
                  [&](uint64_t object) {
                    return static_cast<uint32_t>(deferred_path_of(graph_.type_of(object)).value());
                  });
    if (stack_.has_deferred()) return true;
    deferred_paths_.clear();
    other_deferred_path_.reset();
    return !stack_.is_empty();
  }

  void drain() {
    while (!stack_.is_empty() || refill()) {
      if (++visits_ % kVisitsPerCheck == 0 && !keep_within_budget()) return;
      const auto [object, path, piece] = stack_.pop();
      visit(object, piece, static_cast<PathId>(path));
    }
  }

  bool keep_within_budget() {
    if (table_.has_many_places()) forget_places();
    has_stopped_ = budget::is_spent();
    if (has_stopped_)
      table_.sink().omit(
          "the profiler reached its memory budget while it traced holders, so some of the "
          "program's objects are shown as held by the runtime");
    return !has_stopped_;
  }

  Graph& graph_;
  AddressSet& reached_;
  HolderTable table_;
  OwnedBytes* const owned_ = table_.sink().owned();
  MarkStack stack_;
  std::deque<Place> places_;
  AddressMap<Place*> places_by_key_;
  AddressMap<std::optional<PlaceId>> data_places_;
  AddressMap<std::optional<PathId>> deferred_paths_;
  std::optional<PathId> other_deferred_path_;
  uint32_t visits_ = 0;
  bool has_stopped_ = false;
};

}  // namespace pagescope::gc
