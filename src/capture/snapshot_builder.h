// Turns pages of slots into the model.
#pragma once

#include <array>
#include <vector>

#include "model/snapshot.h"

namespace pagescope {

// Everything here throws format::Malformed on bad input.
class SnapshotBuilder {
 public:
  SnapshotBuilder(TypeTable types, size_t heaps, Detail detail);

  void add(const format::EncodedPage& encoded);
  Snapshot finish() &&;

 private:
  // Indexed by slot state, so that adding a run does not branch on it.
  struct Sums {
    std::array<uint64_t, 3> slots{};
    std::array<Bytes, 3> bytes{};
    bool on_page = false;
  };

  void sum_runs();
  void take_tallies(Page& page);

  Snapshot snapshot_;
  size_t heaps_;
  Detail detail_;
  Bytes total_bytes_ = 0;
  std::vector<format::Run> runs_;
  std::vector<Sums> sums_;  // by TypeId, for the page being added
  std::vector<TypeId> types_on_page_;
};

}  // namespace pagescope
