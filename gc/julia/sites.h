// Samples allocations through the hook that Julia keeps for Profile.Allocs, and follows each
// sample until it dies.
#pragma once

#include <memory>

#include "julia/heap_walk.h"
#include "recorder/site_table.h"

namespace pagescope::gc::julia {

// Samples into `table` until this is called again; null stops it. Call it from a Julia thread.
void sample_into(const Runtime& julia, std::shared_ptr<SiteTable> table);

// The rest are for the sweep hook.
bool is_sampling();
// Must run in every pass of every collection, before the dead are swept and their slots reused.
void drop_dead_samples(const Runtime& julia);

struct SurvivingSamples {
  std::shared_ptr<SiteTable> table;  // null if nothing is being sampled
  Survivors survivors;
};
SurvivingSamples surviving_samples(const Runtime& julia, HeapWalk& walk);

// After the pause.
void write_sites(const Runtime& julia, const SurvivingSamples& samples, Snapshot& snapshot);

}  // namespace pagescope::gc::julia
