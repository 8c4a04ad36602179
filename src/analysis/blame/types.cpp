#include "analysis/blame/types.h"

#include <algorithm>
#include <utility>

#include "analysis/blame/grouping.h"
#include "analysis/blame/holders.h"
#include "analysis/blame/sites.h"

namespace pagescope {
namespace {

bool ranks_before(const TypeUsage& a, const TypeUsage& b) {
  const auto weight = [](const TypeUsage& type) {
    return std::pair(weight_of(type), type.garbage_bytes);
  };
  return weight(a) != weight(b) ? weight(a) > weight(b) : a.name < b.name;
}

void add_garbage(std::vector<TypeUsage>& types, const Snapshot& snapshot,
                 const Selection& selection) {
  for (const Page& page : snapshot.pages) {
    for (const Tally& tally : page.tallies) {
      if (!selects(selection, tally.type)) continue;
      TypeUsage& type = types[index_of(tally.type)];
      if (traits_of(page.header).counts_objects) type.garbage += tally.garbage;
      type.garbage_bytes += tally.garbage_bytes;
    }
  }
}

}  // namespace

std::vector<TypeUsage> usage_by_type(const Snapshot& snapshot, const Selection& selection) {
  const std::vector<std::string>& names = snapshot.types.names();
  std::vector<TypeUsage> types(names.size());
  const auto by_type = [](const Page&, const HeldShare& share) { return share.type; };
  for (const auto& [type, usage] : usage_by(snapshot, selection, by_type))
    static_cast<Usage&>(types[index_of(type)]) = usage;
  if (!selection.holder) add_garbage(types, snapshot, selection);

  std::vector<std::vector<HolderUsage>> holders = holders_by_type(snapshot, selection);
  std::vector<std::vector<SiteUsage>> sites = sites_by_type(snapshot);
  for (size_t index = 0; index < types.size(); ++index) {
    TypeUsage& type = types[index];
    type.id = static_cast<TypeId>(index);
    type.name = names[index];
    type.whole = !selection.holder;
    type.holders = std::move(holders[index]);
    if (type.whole) type.sites = std::move(sites[index]);
  }
  const auto absent = [](const TypeUsage& type) { return !type.live_bytes && !type.garbage_bytes; };
  types.erase(std::remove_if(types.begin(), types.end(), absent), types.end());
  std::sort(types.begin(), types.end(), ranks_before);
  return types;
}

}  // namespace pagescope
