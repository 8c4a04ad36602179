// What a trace remembers of each type at each path, so that most objects cost it one lookup.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "recorder/tracing/holder_table.h"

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
  std::vector<std::optional<PathId>> steps{};
  std::array<Tally, 2> tallies{};  // the holder's own, and the shared
};

template <class Shape>
class Places {
 public:
  using Place = gc::Place<Shape>;

  explicit Places(HolderTable& table) : table_(table) {}

  Place* find(uint64_t type, PathId path) {
    const uint64_t key = key_of(type, path);
    if (key == recent_key_) return recent_;
    Place* const* known = by_key_.find(key);
    if (!known) return nullptr;
    recent_key_ = key;
    return recent_ = *known;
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
    if (type == place.shape.name) return table_.count(id_of(place, is_shared), page, 1, bytes);
    std::optional<PlaceId>& id = of_data_[key_of(2 * (type + 1) + is_shared, place.path)];
    if (!id) id = table_.place(place.path, type, is_shared);
    table_.count(*id, page, 1, bytes);
  }

  // In the order in which they were added.
  const std::deque<Place>& all() const { return all_; }

  // Hands their counts to the table first.
  void clear() {
    for (Place& place : all_)
      for (const bool is_shared : {false, true}) settle(place, is_shared, 0);
    all_.clear();
    recent_key_ = 0;
    by_key_.clear();
    of_data_.clear();
  }

 private:
  static uint64_t key_of(uint64_t type, PathId path) {
    return static_cast<uint64_t>(path) << (64 - PathTree::kIdBits) | type;
  }

  PlaceId id_of(Place& place, bool is_shared) {
    std::optional<PlaceId>& id = place.tallies[is_shared].id;
    return id ? *id : id.emplace(table_.place(place.path, place.shape.name, is_shared));
  }

  void settle(Place& place, bool is_shared, uint64_t next_page) {
    typename Place::Tally& tally = place.tallies[is_shared];
    if (tally.objects)
      table_.count(id_of(place, is_shared), tally.page, tally.objects, tally.bytes);
    tally.page = next_page;
    tally.objects = tally.bytes = 0;
  }

  HolderTable& table_;
  std::deque<Place> all_;
  AddressMap<Place*> by_key_;
  uint64_t recent_key_ = 0;
  Place* recent_ = nullptr;
  AddressMap<std::optional<PlaceId>> of_data_;
};

}  // namespace pagescope::gc
