// One thread's part of a trace (tracer.h), and all that a Graph sees of it.
#pragma once

#include <optional>

#include "recorder/marking/lookahead.h"
#include "recorder/marking/sorted_batch.h"
#include "recorder/tracing/places.h"
#include "recorder/tracing/trace.h"

namespace pagescope::gc {

template <class Graph>
class Visitor {
 public:
  using Place = gc::Place<typename Graph::Shape>;

  Visitor(Graph& graph, Trace& trace, size_t stack_limit)
      : stack(trace.reached, stack_limit), batch(stack_limit), graph_(graph), trace_(trace) {}
  // A helper's.
  Visitor(const Visitor& leader, size_t stack_limit)
      : stack(leader.trace_.reached, stack_limit),
        batch(stack_limit),
        own_graph_(leader.graph_),
        graph_(*own_graph_),
        trace_(leader.trace_),
        is_surveying_(leader.is_surveying_) {}

  bool is_surveying() const { return is_surveying_; }
  // Whether tracing from it could change anything.
  bool matters(uint64_t object) { return object && (is_surveying_ || is_new(object)); }
  // Whether no root has reached it yet.
  bool is_new(uint64_t object) {
    batch.close();
    flush();
    return object && (is_surveying_ ? sharing_.state_of(object) == State::unreached
                                    : !reached_.contains(object));
  }
  // Whether so much waits that the order of an object's references is worth a thought.
  bool is_crowded() const { return stack.size() > kCrowd; }

  [[gnu::always_inline]] void reach(uint64_t object, PathId path) {
    if (!object || batch.takes(object, static_cast<uint32_t>(path))) return;
    if (!is_surveying_)
      return look_ahead<false>(ahead_,
                               {object, &cursor_.word_of(object), static_cast<uint32_t>(path)});
    look_ahead<true>(
        is_shared_ ? behind_entry_ : ahead_,
        {object, &survey_cursor_.word_of(sharing_.key_of(object)), is_shared_ ? kBehind : kEntry});
  }
  // In the first piece's visit, and before any reach().
  void continue_with(uint64_t object, const Place& place, uint32_t pieces) {
    const uint32_t in_survey = is_shared_ ? kBehind : kOwn;
    stack.push(
        {object, is_surveying_ ? in_survey : static_cast<uint32_t>(place.path), 1, pieces - 1});
  }

  // Where the place's reference number `index` leads. find() is called once, and gives a label or
  // a path.
  template <class Find>
  [[gnu::always_inline]] PathId step(Place& place, size_t index, Find find) {
    if (is_surveying_) return {};
    if (index < place.steps.size() && place.steps[index]) return *place.steps[index];
    return add_step(place, index, find);
  }
  PathId step(const Place& place, std::string_view label) {
    const bool is_inside = place.shape.is_container || label == HolderTable::kElements;
    return step(place.path, {label, place.type, is_inside ? format::branch_kind::kInside : ""});
  }
  PathId step(PathId from, const Step& step) {
    if (is_surveying_) return {};
    const std::lock_guard lock(table_.mutex);
    return table_.paths.step(from, step);
  }
  // The elements of a long array are there.
  void note_bulk(PathId path) {
    if (is_surveying_) return;
    const std::lock_guard lock(table_.mutex);
    table_.paths.note_bulk(path);
  }

  // If not, count() and count_data() do nothing.
  bool is_counting() const { return !is_surveying_ || is_shared_; }
  void count(Place& place, uint64_t page, uint64_t bytes) {
    if (is_surveying_) return weigh(bytes ? bytes : kUsualObjectBytes);
    places.count(place, is_shared_, page, bytes);
  }
  // For what an object keeps on another page, perhaps under another type.
  void count_data(Place& place, pagescope_name type, uint64_t page, uint64_t bytes) {
    if (is_surveying_) return weigh(bytes);
    places.count_data(place, is_shared_, type, page, bytes);
  }

  // These are only for when it is not surveying.
  void note(const Place& place, const format::Sign& sign) {
    const std::lock_guard lock(table_.mutex);
    table_.add(place.path, sign);
  }
  // Notes a container that has far more room than entries. `bytes` is the size of its storage.
  void note_container(const Place& place, uint64_t entries, uint64_t room, uint64_t bytes) {
    if (bytes < kLeastOversizedBytes || entries > room / kOversize) return;
    note(place, {0, format::sign_kind::kOversized, place.shape.name, 1, entries, room, bytes});
  }
  // Calls the graph's `method` later, once the processor has fetched what the object refers to. It
  // is for a note that has to read those objects, so not for a leaf.
  using Method = void (Graph::*)(uint64_t object, const Place&, Visitor&);
  void postpone(Method method, uint64_t object, const Place& place) {
    postponed_.push_back({method, object, &place});
  }
  // Call it before `parent` is reached.
  void note_slice(const Place& place, pagescope_name type, uint64_t length, uint64_t parent,
                  uint64_t parents_length) {
    if (parents_length < kLeastParentLength) return;
    bool is_kept_by_it = is_new(parent) && (is_shared_ || !sharing_.is_shared(parent));
    const std::lock_guard lock(table_.mutex);
    auto& recent = trace_.recent_parents;
    is_kept_by_it =
        is_kept_by_it && std::exchange(recent[parent % recent.size()], parent) != parent;
    table_.add(place.path, format::Sign{0, format::sign_kind::kSlice, type, 1, length,
                                        is_kept_by_it ? parents_length : 0, 0});
  }

  // The rest is for the Tracer and its Team.
  bool work(uint32_t visits) {
    const bool has_more = is_surveying_ ? work<true>(visits) : work<false>(visits);
    do_postponed();
    return has_more;
  }
  void flush() {
    while (!ahead_.is_empty())
      is_surveying_ ? follow_in_survey(ahead_.take()) : follow(ahead_.take());
    while (!behind_entry_.is_empty()) follow_in_survey(behind_entry_.take());
  }
  void take_over_from(const Visitor& donor) { survey_.entry = donor.survey_.entry; }

  void set_surveying(bool is_surveying) { is_surveying_ = is_surveying; }
  void begin_root() { is_shared_ = false; }
  void drop_work() {
    ahead_.clear();
    behind_entry_.clear();
    stack.clear();
    batch.clear();
  }

  // Pushes some of the objects that were set aside.
  void refill() {
    if (is_surveying_)
      return stack.refill([](uint64_t /*object*/) { return true; },
                          [&](uint64_t object) {
                            reached_.erase(object);
                            return sharing_.state_of(object) == State::shared ? kEntry : kOwn;
                          });
    stack.refill([&](uint64_t object) { return graph_.can_be_deferred(object); },
                 [&](uint64_t object) {
                   return static_cast<uint32_t>(trace_.deferred_paths.of(graph_.type_of(object)));
                 });
    if (!stack.has_deferred()) trace_.deferred_paths.clear();
  }

  MarkStack stack;
  SortedBatch batch;
  bool needs_leader = false;

 private:
  using State = Sharing::State;
  using Reference = Lookahead::Reference;
  // What the survey notes with an object. kOwn: no earlier holder reached it. kEntry: it is shared,
  // and this holder's own objects point to it. kBehind: it is shared, and reached through an entry.
  enum Note : uint32_t { kOwn, kEntry, kBehind };
  static_assert(PathTree::kIdBits <= MarkStack::Item::kNoteBits);

  // No container that merely grew has this many times the room that it needs.
  static constexpr uint64_t kOversize = 8, kLeastOversizedBytes = 1024;
  static constexpr uint64_t kLeastParentLength = 256;
  static constexpr size_t kCrowd = 1024;

  // The survey goes deep first, so that all that lies behind an entry comes right after it.
  template <bool kIsSurvey>
  bool work(uint32_t visits) {
    while (visits) {
      if (kIsSurvey && !behind_entry_.is_empty() &&
          (stack.is_empty() || stack.top().note() != kBehind)) {
        follow_in_survey(behind_entry_.take());
        continue;
      }
      if (stack.is_empty()) {
        if (ahead_.is_empty() && batch.is_empty()) return false;
        if (ahead_.is_empty())
          batch.release_some(reaching());
        else
          kIsSurvey ? follow_in_survey(ahead_.take()) : follow(ahead_.take());
        continue;
      }
      const MarkStack::Item item = kIsSurvey ? stack.pop() : stack.pop_nearest();
      const auto path = kIsSurvey ? PathId{} : static_cast<PathId>(item.note());
      Place& place = place_of(item.object(), path);
      if (place.needs_leader && own_graph_) {
        stack.push(item);
        return needs_leader = true;
      }
      if (SortedBatch::is_for(item) && (!kIsSurvey || item.note() == kOwn))
        visit_long_array(item, place);
      else
        kIsSurvey ? visit_in_survey(item, place) : visit(item, place);
      --visits;
    }
    return true;
  }

  auto reaching() {
    return [this](uint64_t object, uint32_t path) {
      is_shared_ = false;  // in the survey, a batch has only what the holder's own arrays lead to
      reach(object, static_cast<PathId>(path));
    };
  }

  [[gnu::noinline]] void visit_long_array(MarkStack::Item item, Place& place) {
    const auto scan = [&](MarkStack::Item next) {
      is_surveying_ ? visit_in_survey(next, place) : visit(next, place);
    };
    batch.work_on(item, stack, scan, reaching());
  }

  template <bool kIsSurvey>
  [[gnu::always_inline]] void look_ahead(Lookahead& ahead, const Reference& reference) {
    ahead.add(
        reference, [this](const Reference& oldest) __attribute__((always_inline)) {
          kIsSurvey ? follow_in_survey(oldest) : follow(oldest);
        });
  }

  // Its note is the one that the object gets if it was another holder's.
  [[gnu::always_inline]] void follow_in_survey(const Reference& reference) {
    const State state = sharing_.reach(survey_, reference.object, *reference.marks);
    if (state == State::of_this_holder || state == State::shared) return;
    const MarkStack::Item item{reference.object, state == State::unreached ? kOwn : reference.note};
    stack.is_full() ? set_aside_in_survey(item) : stack.push(item);
  }

  [[gnu::always_inline]] void follow(const Reference& reference) {
    const MarkStack::Item item{reference.object, reference.note};
    if (reached_.insert(reference.object, *reference.marks))
      stack.is_full() ? set_aside(item) : stack.push(item);
    else if (trace_.exactness.is_possible())
      note_second_way(reference.object, static_cast<PathId>(reference.note));
  }

  [[gnu::noinline]] void note_second_way(uint64_t object, PathId path) {
    if (!sharing_.is_shared(object))
      trace_.exactness.note_second_way(ways_, graph_.type_of(object), path);
  }

  template <class Find>
  [[gnu::noinline]] PathId add_step(Place& place, size_t index, Find find) {
    if (index >= place.steps.size()) place.steps.resize(index + 1);
    if constexpr (std::is_same_v<decltype(find()), PathId>)
      return place.steps[index].emplace(find());
    else
      return place.steps[index].emplace(step(place, find()));
  }

  void do_postponed() {
    for (const auto& [method, object, place] : postponed_) (graph_.*method)(object, *place, *this);
    postponed_.clear();
  }

  void weigh(uint64_t bytes) {
    if (is_shared_) sharing_.weigh(survey_, bytes);
  }

  [[gnu::always_inline]] Place& place_of(uint64_t object, PathId path) {
    const uint64_t type = graph_.type_of(object);
    Place* known = places.find(type, path);
    return known ? *known : add_place(object, type, path);
  }

  [[gnu::noinline]] Place& add_place(uint64_t object, uint64_t type, PathId path) {
    typename Graph::Shape shape = graph_.shape_of(object);
    PathId folded = path;
    if (!is_surveying_ && graph_.folds(object)) {
      const std::lock_guard lock(table_.mutex);
      folded = table_.paths.fold(path, type, shape.is_container);
    }
    Place& place = places.add(type, path, folded, std::move(shape));
    place.needs_leader = graph_.needs_leader(place.shape);
    return place;
  }

  [[gnu::always_inline]] void visit_in_survey(const MarkStack::Item& item, Place& place) {
    if (item.note() == kEntry) survey_.entry = item.object();
    is_shared_ = item.note() != kOwn;
    if (is_shared_ && place.may_own && item.piece() == 0) count_owned(item.object(), place);
    graph_.visit(item.object(), item.piece(), place, *this);
  }

  [[gnu::always_inline]] void visit(const MarkStack::Item& item, Place& place) {
    const uint64_t object = item.object();
    is_shared_ = sharing_.is_shared(object);
    if (item.piece() == 0) {
      if (place.may_own) count_owned(object, place);
      if (is_shared_ || (samples_ && samples_->may_have(object))) look_up(object, place.path);
    }
    graph_.visit(object, item.piece(), place, *this);
  }

  [[gnu::noinline]] void look_up(uint64_t object, PathId path) {
    if (auto sharers = is_shared_ ? sharing_.sharers_of(object) : std::nullopt) {
      const std::lock_guard lock(table_.mutex);
      table_.add(path, *std::move(sharers));
    }
    if (!samples_ || !samples_->may_have(object)) return;
    samples_->for_each_of(object, [&](const auto& sample) {
      const std::lock_guard lock(table_.mutex);
      table_.add(path, sample);
    });
  }

  [[gnu::noinline]] void count_owned(uint64_t object, Place& place) {
    owned_->for_each_of(object, place.shape.name, [&](uint64_t owner, uint64_t bytes) {
      count_data(place, place.shape.name, owner, bytes);
    });
  }

  // The survey has no other use for `reached_`, so the stack may keep its deferred objects there.
  [[gnu::noinline]] void set_aside_in_survey(MarkStack::Item item) {
    const uint64_t object = item.object();
    const bool is_leaf = graph_.is_leaf(object);
    if (is_leaf && item.note() == kOwn) return;
    Place* place = is_leaf ? place_if_room(object, {}) : nullptr;
    if (!place) return reached_.insert(object), stack.defer(object);
    const bool was_shared = is_shared_;
    visit_in_survey(item, *place);
    is_shared_ = was_shared;
  }

  [[gnu::noinline]] void set_aside(MarkStack::Item item) {
    const auto path = static_cast<PathId>(item.note());
    Place* const place = place_if_room(item.object(), path);
    if (!place) {
      stack.defer(item.object());
      return note_deferred(graph_.type_of(item.object()), path);
    }
    if (graph_.is_leaf(item.object())) {
      const bool was_shared = is_shared_;
      visit(item, *place);
      is_shared_ = was_shared;
      return;
    }
    stack.defer(item.object());
    const uint32_t age = trace_.deferred_paths.age();
    if (std::exchange(place->deferred_at, age) != age) note_deferred(place->type, place->path);
  }

  // Places are forgotten only between visits, and a single visit may reach any number of types.
  // So this is null if the object would need a new place, and can wait for one.
  Place* place_if_room(uint64_t object, PathId path) {
    const uint64_t type = graph_.type_of(object);
    if (Place* known = places.find(type, path)) return known;
    if (table_.has_many_places() && graph_.can_be_deferred(object)) return nullptr;
    return &add_place(object, type, path);
  }

  void note_deferred(uint64_t type, PathId path) {
    const std::lock_guard lock(table_.mutex);
    trace_.deferred_paths.add(type, path, table_);
  }

  std::optional<Graph> own_graph_;
  Graph& graph_;
  Trace& trace_;
  AddressSet& reached_ = trace_.reached;
  HolderTable& table_ = trace_.table;
  Sharing& sharing_ = trace_.sharing;
  Exactness::Ways& ways_ = trace_.exactness.add_lane();
  Sharing::Lane& survey_ = sharing_.add_lane();
  OwnedBytes* const owned_ = table_.sink().owned();
  const HeldSamples* const samples_ = table_.sink().samples();

  AddressSet::Cursor cursor_{reached_}, survey_cursor_ = sharing_.cursor();
  Lookahead ahead_;
  Lookahead behind_entry_;  // these are followed before the survey turns to anything else
  std::vector<std::tuple<Method, uint64_t, const Place*>> postponed_;
  bool is_surveying_ = false;
  bool is_shared_ = false;  // the object that is being visited

 public:
  Places<typename Graph::Shape> places{table_};
};

}  // namespace pagescope::gc
