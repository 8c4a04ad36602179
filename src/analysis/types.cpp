#include "analysis/types.h"

#include <algorithm>
#include <utility>

#include "analysis/packing.h"
#include "analysis/waste.h"

namespace pagescope {
namespace {

bool ranks_before(const TypeUsage& a, const TypeUsage& b) {
  const auto weight = [](const TypeUsage& type) {
    return std::pair(type.live_bytes + type.pinned_bytes, type.garbage_bytes);
  };
  return weight(a) != weight(b) ? weight(a) > weight(b) : a.name < b.name;
}

}  // namespace

std::vector<TypeUsage> usage_by_type(const Snapshot& snapshot) {
  const std::vector<std::string>& names = snapshot.types.names();
  std::vector<TypeUsage> types(names.size());
  std::vector<Packing> packings(names.size());
  for (const Page& page : snapshot.pages) {
    const PageTraits& traits = traits_of(page.header);
    WasteShares shares(page);
    for (const Tally& tally : page.tallies) {
      TypeUsage& type = types[index_of(tally.type)];
      if (traits.counts_objects) {
        type.live += tally.live;
        type.garbage += tally.garbage;
      }
      type.live_bytes += tally.live_bytes;
      type.garbage_bytes += tally.garbage_bytes;
      type.pinned_bytes += shares.take(tally.live);
      if (tally.live && traits.group == PageGroup::pages) ++type.pages;
      if (tally.live == page.live) packings[index_of(tally.type)].add(page);
    }
  }
  for (size_t index = 0; index < types.size(); ++index) {
    types[index].id = static_cast<TypeId>(index);
    types[index].name = names[index];
    types[index].reclaimable_bytes = packings[index].reclaimable_bytes();
  }
  const auto absent = [](const TypeUsage& type) { return !type.live_bytes && !type.garbage_bytes; };
  types.erase(std::remove_if(types.begin(), types.end(), absent), types.end());
  std::sort(types.begin(), types.end(), ranks_before);
  return types;
}

}  // namespace pagescope
