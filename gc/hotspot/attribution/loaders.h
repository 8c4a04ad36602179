// A class lives for as long as its loader, so its static fields are roots only while that loader is
// in use. A loader is taken to be spare if its server has discarded it, or if another has loaded
// the same classes. A spare one is an object like any other, and its classes' fields are part of
// it.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "hotspot/heap/heap.h"
#include "recorder/tracing/root.h"

namespace pagescope::gc::hotspot {

class Loaders {
 public:
  // Sets Loader::is_spare.
  explicit Loaders(Heap& heap);

  // For a ClassLoader, if it is spare: its own record, and one for each of its hidden classes.
  template <class Visit>
  void each_part_of(Address object, Visit visit) const {
    for (auto next = std::lower_bound(spare_.begin(), spare_.end(), Part{object, nullptr});
         next != spare_.end() && next->first == object; ++next)
      visit(*next->second);
  }
  bool is_discarded(Address object) const { return discarded_.count(object); }

  // Hundreds of classes whose names differ only in a number.
  std::vector<Group> generated_classes() const;

 private:
  using Part = std::pair<Address, const Loader*>;

  Heap& heap_;
  std::vector<Part> spare_;  // sorted
  std::set<Address> discarded_;
};

}  // namespace pagescope::gc::hotspot
