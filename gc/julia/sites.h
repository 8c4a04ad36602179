// Samples allocations through the hook that Julia keeps for Profile.Allocs, and follows each
// sample until it dies.
#pragma once

#include <memory>
#include <optional>

#include "julia/heap_walk.h"
#include "recorder/site_chunks.h"

namespace pagescope::gc::julia {

// Samples into `table` until this is called with another; null stops it. Call it from a Julia
// thread.
void sample_into(const Runtime& julia, std::shared_ptr<SiteTable> table);

// The rest are for the sweep hook.
bool is_sampling();

// Must run in every pass of every collection, before the dead are swept and their slots reused.
void drop_dead_samples(const Runtime& julia);

// The sites of one snapshot. Nothing is in them unless allocations are being sampled.
class SnapshotSites {
 public:
  void add_survivors(const Runtime& julia, HeapWalk& walk, Snapshot& snapshot);

  // After the pause.
  void write(const Runtime& julia);

 private:
  std::shared_ptr<SiteTable> table_;
  std::optional<SiteChunks> chunks_;
};

}  // namespace pagescope::gc::julia
