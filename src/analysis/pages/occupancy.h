// How full the pages of each size class are.
#pragma once

#include <array>
#include <vector>

#include "analysis/pages/totals.h"

namespace pagescope {

constexpr size_t kOccupancyBuckets = 10;

struct SizeClass {
  uint32_t slot_size = 0;  // 0 for the pages whose objects have sizes of their own
  PageTotals pages;
  uint64_t live = 0;
  // Pages with a live object: up to 10% full, over 10% and up to 20%, and so on.
  std::array<uint64_t, kOccupancyBuckets> occupancy{};
};

// In order of slot size.
std::vector<SizeClass> size_classes_of(const Snapshot& snapshot);

}  // namespace pagescope
