#include "analysis/pages/occupancy.h"

#include <map>

#include "analysis/pages/waste.h"

namespace pagescope {

std::vector<SizeClass> size_classes_of(const Snapshot& snapshot) {
  std::map<uint32_t, SizeClass> by_size;
  for (const Page& page : snapshot.pages) {
    if (traits_of(page.header).group != PageGroup::pages) continue;
    SizeClass& size_class = by_size[page.header.slot_size];
    size_class.slot_size = page.header.slot_size;
    size_class.pages += page;
    size_class.live += page.live;
    if (page.live)
      ++size_class.occupancy[(page.live_bytes * kOccupancyBuckets - 1) / capacity_of(page.header)];
  }
  std::vector<SizeClass> classes;
  classes.reserve(by_size.size());
  for (const auto& [slot_size, size_class] : by_size) classes.push_back(size_class);
  return classes;
}

}  // namespace pagescope
