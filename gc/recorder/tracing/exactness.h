// Decides which of one holder's paths have an exact retained size. With no dominator tree, that is
// known only if nothing outside a path refers to any type that is inside it.
#pragma once

#include <utility>

#include "recorder/tracing/path_tree.h"

namespace pagescope::gc {

class Exactness {
 public:
  explicit Exactness(PathTree& paths) : paths_(paths) {}

  // The holder's places will be those from `first_place` on.
  void begin_holder(size_t first_place, bool is_possible) {
    first_path_ = paths_.next_id();
    first_place_ = first_place;
    is_possible_ = is_possible;
  }
  bool is_possible() const { return is_possible_; }
  void give_up() { is_possible_ = false; }

  // An object of this type, which the holder already has, is also at `path`.
  void note_second_way(uint64_t type, PathId path) {
    is_possible_ = ++way_count_ < kMostWays && ways_.has_room();
    Way& way = ways_[type];
    way = {way.is_known ? paths_.common_start(way.from, path) : path, true};
  }

  template <class Places>
  void end_holder(const Places& places) {
    if (std::exchange(is_possible_, false)) {
      paths_.presume_exact(first_path_);
      for (size_t i = first_place_; i < places.size() && ways_.size(); ++i) {
        const Way* way = ways_.find(places[i].type);
        if (way && paths_.root_of(way->from) == paths_.root_of(places[i].path))
          paths_.note_inexact(places[i].path, way->from);
      }
    }
    if (std::exchange(way_count_, 0)) ways_ = {};
  }

 private:
  struct Way {
    PathId from;  // what all such references have in common
    bool is_known = false;
  };

  static constexpr uint32_t kMostWays = 100'000;  // each costs a cache miss

  PathTree& paths_;
  PathId first_path_{};
  size_t first_place_ = 0;
  bool is_possible_ = false;
  AddressMap<Way> ways_;  // by the type that was reached again
  uint32_t way_count_ = 0;
};

}  // namespace pagescope::gc
