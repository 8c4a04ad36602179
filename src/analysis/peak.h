// What filled the process at its highest RSS, where a later snapshot no longer shows it.
#pragma once

#include <optional>

#include "analysis/regions.h"
#include "analysis/verdict.h"
#include "capture/capture.h"

namespace pagescope {

struct Peak {
  size_t snapshot_index = 0;
  format::Commit commit;
  Verdict verdict;
  std::optional<RegionHeap> heap;
};

// Decodes the peak's snapshot only if its commit stands out from that of `reported`.
// Throws Damaged.
std::optional<Peak> peak_before(const Capture& capture, size_t reported);

}  // namespace pagescope
