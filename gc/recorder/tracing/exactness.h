// Decides which of one holder's paths have an exact retained size. With no dominator tree, that is
// known only if nothing outside a path refers to any type that is inside it.
#pragma once

#include <atomic>
#include <deque>
#include <utility>

#include "recorder/tracing/holder_table.h"

namespace pagescope::gc {

class Exactness {
 public:
  // What one thread has found.
  class Ways {
    friend Exactness;
    struct Way {
      PathId from, latest;  // what all such references have in common, and the last of them
      bool is_known = false;
    };

    AddressMap<Way> by_type_;  // that was reached again
    uint32_t count_ = 0;
  };

  explicit Exactness(HolderTable& table) : table_(table) {}

  Ways& add_lane() { return lanes_.emplace_back(); }

  void begin_holder(bool is_possible) {
    first_path_ = table_.paths.next_id();
    is_possible_.store(is_possible, std::memory_order_relaxed);
  }
  bool is_possible() const { return is_possible_.load(std::memory_order_relaxed); }
  void give_up() { is_possible_.store(false, std::memory_order_relaxed); }

  // An object of this type, which the holder has reached already, was reached again at `path`.
  void note_second_way(Ways& ways, uint64_t type, PathId path) {
    if (++ways.count_ >= kMostWays || !ways.by_type_.has_room()) give_up();
    Ways::Way& way = ways.by_type_[type];
    if (way.is_known && way.latest == path) return;
    const std::lock_guard lock(table_.mutex);
    way = {way.is_known ? table_.paths.common_start(way.from, path) : path, path, true};
  }

  // each_place(visit) calls visit(type, path) for the places that the holder has added.
  template <class EachPlace>
  void end_holder(EachPlace each_place) {
    uint32_t count = 0;
    for (const Ways& ways : lanes_) count += ways.count_;
    if (is_possible() && count < kMostWays) {
      table_.paths.presume_exact(first_path_);
      if (count) each_place([&](uint64_t type, PathId path) { check(type, path); });
    }
    give_up();
    for (Ways& ways : lanes_)
      if (ways.count_) ways = {};
  }

 private:
  static constexpr uint32_t kMostWays = 100'000;  // each costs a cache miss

  void check(uint64_t type, PathId path) {
    PathTree& paths = table_.paths;
    for (Ways& ways : lanes_)
      if (const Ways::Way* way = ways.by_type_.find(type);
          way && paths.root_of(way->from) == paths.root_of(path))
        paths.note_inexact(path, way->from);
  }

  HolderTable& table_;
  PathId first_path_{};
  std::atomic<bool> is_possible_ = false;
  std::deque<Ways> lanes_;
};

}  // namespace pagescope::gc
