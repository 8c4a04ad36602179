// Follows references from one named root after another, and counts each object at its path.
#pragma once

#include <deque>
#include <optional>

#include "hotspot/work_list.h"
#include "recorder/address_set.h"
#include "recorder/holder_table.h"

namespace pagescope::gc::hotspot {

class PathTracer {
 public:
  PathTracer(Heap& heap, Snapshot& snapshot, HolderTable& table)
      : heap_(heap), snapshot_(snapshot), table_(table) {}

  bool is_new(Address object) { return object && !seen_.contains(object); }
  // Keeps other roots from reaching it.
  void reserve(Address object) { seen_.insert(object); }
  // `root` is new or reserved.
  void trace(Address root, PathId path);

 private:
  // What the objects of one class at one path have in common.
  struct Place {
    PathId path;
    HeldObjects& held;
    std::vector<std::optional<PathId>> steps;  // through each reference; an array has one
  };

  void reach(Address object, PathId path) {
    if (object && seen_.insert(object)) work_.add_object(object, path);
  }
  void scan(const Object& object, PathId path);
  Place& place_of(Class& type, PathId path);
  PathId step(Place& place, const Class& type, size_t index);

  Heap& heap_;
  Snapshot& snapshot_;
  HolderTable& table_;
  AddressSet seen_;
  WorkList<PathId> work_;
  std::deque<Place> places_;
  AddressMap<Place*> places_by_key_;
  AddressMap<std::vector<Field>> fields_;
};

}  // namespace pagescope::gc::hotspot
