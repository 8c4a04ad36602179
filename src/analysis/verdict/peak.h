// What filled the process at its highest RSS, where a later snapshot no longer shows it.
#pragma once

#include <optional>

#include "analysis/pages/regions.h"
#include "analysis/verdict/verdict.h"
#include "model/context.h"

namespace pagescope {

struct Peak {
  size_t snapshot_index = 0;
  format::Commit commit;
  Verdict verdict;
  std::optional<RegionHeap> heap;
};

// Nothing if it is healthy.
std::optional<Peak> peak_in(const SnapshotOrigin& origin, const Snapshot& snapshot);

// How high RSS went after the peak's snapshot and before `later`, if that was over a fifth higher.
std::optional<Bytes> rss_beyond(const format::Commit& peak, const format::Commit& later);

}  // namespace pagescope
