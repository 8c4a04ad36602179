// What humongous objects waste, and what smaller objects or other regions would change.
// An object gets whole regions of its own if it is strictly larger than half of one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/pages/regions.h"

namespace pagescope {

// The live humongous objects of one type and size.
struct HumongousObjects {
  std::string name;
  Bytes size = 0;  // with its header and padding
  uint64_t live = 0;
  uint64_t regions = 0;  // that each takes
  Bytes waste_bytes = 0;
  Bytes shrink_by = 0;  // for each to take a region less or, if it takes one, to be ordinary
};

// The same live objects, with regions of some size.
struct RegionChoice {
  Bytes region_size = 0;
  uint64_t humongous = 0;
  Bytes waste_bytes = 0;
  // An estimate of the ends of ordinary regions that are too short for one more big object.
  Bytes end_bytes = 0;
};

struct Humongous {
  Bytes region_size = 0;
  Bytes waste_bytes = 0;
  std::vector<HumongousObjects> objects;   // the most waste first
  std::vector<RegionChoice> region_sizes;  // ascending, with the present one
  std::optional<RegionChoice> better;      // if one is worth trying
};

// Nothing without a heap that has a single region size.
std::optional<Humongous> humongous_in(const std::optional<RegionHeap>& heap);

}  // namespace pagescope
