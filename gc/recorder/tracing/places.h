// What one thread of a trace remembers of each type at each path, so that most objects cost it one
// lookup.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "recorder/tracing/page_counts.h"

namespace pagescope::gc {

// The objects of one type that were reached at one path.
template <class Shape>
struct Place {
  struct Tally {
    std::optional<PlaceId> id;
    uint64_t page = 0, objects = 0, bytes = 0;  // not yet in the table
  };

  Shape shape;
  uint64_t type;
  PathId path;   // folded
  bool may_own;  // memory outside the heap
  bool needs_leader = false;
  uint32_t deferred_at = 0;  // see DeferredPaths::age
  std::vector<std::optional<PathId>> steps{};
  std::array<Tally, 2> tallies{};  // the holder's own, and the shared
};

template <class Shape>
class Places {
 public:
  using Place = gc::Place<Shape>;

  explicit Places(HolderTable& table) : counts(table), table_(table) {}

  [[gnu::always_inline]] Place* find(uint64_t type, PathId path) {
    const uint64_t key = key_of(type, path);
    Recent& recent = recent_[hash_of(key, kRecentBits)];
    if (recent.key == key) return recent.place;
    Place* const* known = by_key_.find(key);
    return known ? (recent = {key, *known}).place : nullptr;
  }
  // From now on, find(type, path) gives the place at `folded`.
  Place& add(uint64_t type, PathId path, PathId folded, Shape shape) {
    Place* place = find(type, folded);
    if (!place) {
      OwnedBytes* owned = table_.sink().owned();
      const bool may_own = owned && owned->has_type(shape.name);
      place = &all_.emplace_back(Place{std::move(shape), type, folded, may_own});
      id_of(*place, false);  // the table knows by this how many there are
    }
    by_key_[key_of(type, folded)] = place;
    return *(by_key_[key_of(type, path)] = place);
  }

  void count(Place& place, bool is_shared, uint64_t page, uint64_t bytes) {
    typename Place::Tally& tally = place.tallies[is_shared];
    if (page != tally.page) settle(place, is_shared, page);
    ++tally.objects;
    tally.bytes += bytes;
  }
  void count_data(Place& place, bool is_shared, pagescope_name type, uint64_t page,
                  uint64_t bytes) {
    if (type == place.shape.name) return counts.add(id_of(place, is_shared), page, 1, bytes);
    std::optional<PlaceId>& id = of_data_[key_of(2 * (type + 1) + is_shared, place.path)];
    if (!id) id = add_id(place.path, type, is_shared);
    counts.add(*id, page, 1, bytes);
  }

  // Calls visit(type, path) for those that were added since the last holder ended.
  template <class Visit>
  void for_each_of_holder(const Visit& visit) const {
    for (size_t i = first_of_holder_; i < all_.size(); ++i) visit(all_[i].type, all_[i].path);
  }
  void end_holder() { first_of_holder_ = all_.size(); }

  // All that they have counted is then in `counts`, and its weight in the table.
  void clear() {
    for (Place& place : all_)
      for (const bool is_shared : {false, true}) settle(place, is_shared, 0);
    counts.settle_weights();
    all_.clear();
    first_of_holder_ = 0;
    recent_.fill({});
    by_key_.clear();
    of_data_.clear();
  }

  PageCounts counts;

 private:
  static constexpr unsigned kRecentBits = 10;

  struct Recent {
    uint64_t key = 0;
    Place* place = nullptr;
  };

  static uint64_t key_of(uint64_t type, PathId path) {
    return static_cast<uint64_t>(path) << (64 - PathTree::kIdBits) | type;
  }

  PlaceId add_id(PathId path, pagescope_name type, bool is_shared) {
    const std::lock_guard lock(table_.mutex);
    return table_.place(path, type, is_shared);
  }

  PlaceId id_of(Place& place, bool is_shared) {
    std::optional<PlaceId>& id = place.tallies[is_shared].id;
    return id ? *id : id.emplace(add_id(place.path, place.shape.name, is_shared));
  }

  void settle(Place& place, bool is_shared, uint64_t next_page) {
    typename Place::Tally& tally = place.tallies[is_shared];
    if (tally.objects) counts.add(id_of(place, is_shared), tally.page, tally.objects, tally.bytes);
    tally.page = next_page;
    tally.objects = tally.bytes = 0;
  }

  HolderTable& table_;
  std::deque<Place> all_;
  size_t first_of_holder_ = 0;
  AddressMap<Place*> by_key_;
  std::array<Recent, 1U << kRecentBits> recent_{};  // a hit takes no branch that is hard to predict
  AddressMap<std::optional<PlaceId>> of_data_;
};

}  // namespace pagescope::gc
