#pragma once

#include "model/snapshot.h"

namespace pagescope {

// Live, garbage and empty bytes add up to `bytes`. Waste is a part of the last two.
struct PageTotals {
  uint64_t count = 0;
  Bytes bytes = 0;
  Bytes live_bytes = 0;
  Bytes garbage_bytes = 0;
  Bytes empty_bytes = 0;  // with page headers and the ends that no slot fits in
  Bytes waste_bytes = 0;
};

PageTotals& operator+=(PageTotals& totals, const Page& page);

PageTotals total_of(const Snapshot& snapshot, PageGroup group);

}  // namespace pagescope
