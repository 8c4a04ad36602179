#include "analysis/blame/fix_together.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "analysis/pages/packing.h"

namespace pagescope {
namespace {

constexpr size_t kLargestGroup = 6;
constexpr size_t kMostCandidates = 64;
constexpr Bytes kLeastSaving = 1 << 20;
constexpr Bytes kLeastGainPercent = 10;      // for more types to join the group
constexpr Bytes kLeastSynergyPercent = 150;  // of what its types would free alone

using Group = std::vector<TypeId>;              // sorted
using PagesByTypes = std::map<Group, Packing>;  // by exactly the types that live on them

PagesByTypes pages_by_types(const Snapshot& snapshot) {
  PagesByTypes pages;
  for (const Page& page : snapshot.pages) {
    if (!page.live || !traits_of(page.header).packable) continue;
    Group residents;
    for (const Tally& tally : page.tallies)
      if (tally.live) residents.push_back(tally.type);
    if (residents.size() <= kLargestGroup) pages[residents].add(page);
  }
  return pages;
}

Bytes freed_by(const Group& group, const PagesByTypes& pages) {
  Packing packing;
  for (const auto& [residents, theirs] : pages)
    if (std::includes(group.begin(), group.end(), residents.begin(), residents.end()))
      packing.add(theirs);
  return packing.reclaimable_bytes();
}

// The group joined with each set of types that it shares pages with, the most reclaimable first.
// Adding one type at a time would miss pages that three share.
std::vector<Group> larger_groups(const Group& group, const PagesByTypes& pages) {
  std::multimap<Bytes, Group, std::greater<>> ranked;
  for (const auto& [residents, packing] : pages) {
    Group joined;
    std::set_union(group.begin(), group.end(), residents.begin(), residents.end(),
                   std::back_inserter(joined));
    const bool overlaps = joined.size() < group.size() + residents.size();
    if (overlaps && joined.size() > group.size() && joined.size() <= kLargestGroup)
      ranked.emplace(packing.reclaimable_bytes(), std::move(joined));
  }
  std::vector<Group> groups;
  for (auto& [bytes, joined] : ranked)
    if (groups.size() < kMostCandidates) groups.push_back(std::move(joined));
  return groups;
}

// Greedy, by the gain for each type that is added.
Group grow(Group group, const PagesByTypes& pages) {
  for (;;) {
    const Bytes freed = freed_by(group, pages);
    Bytes best_gain = freed / 100 * kLeastGainPercent;
    Group best;
    for (Group& larger : larger_groups(group, pages)) {
      const Bytes gain =
          (std::max(freed_by(larger, pages), freed) - freed) / (larger.size() - group.size());
      if (gain <= best_gain) continue;
      best_gain = gain;
      best = std::move(larger);
    }
    if (best.empty()) return group;
    group = std::move(best);
  }
}

}  // namespace

std::optional<FixTogether> fix_together(const Snapshot& snapshot,
                                        const std::vector<TypeUsage>& types) {
  if (types.empty()) return std::nullopt;
  std::multimap<Bytes, const TypeUsage*, std::greater<>> by_pinned;
  for (const TypeUsage& type : types) by_pinned.emplace(type.pinned_bytes, &type);
  const PagesByTypes pages = pages_by_types(snapshot);
  const Group group = grow({by_pinned.begin()->second->id}, pages);

  FixTogether fix;
  fix.reclaimable_bytes = freed_by(group, pages);
  for (const auto& [pinned, type] : by_pinned) {
    if (!std::binary_search(group.begin(), group.end(), type->id)) continue;
    fix.types.push_back(type->name);
    fix.separately_bytes += type->reclaimable_bytes;
  }
  if (fix.reclaimable_bytes <
      std::max(kLeastSaving, fix.separately_bytes / 100 * kLeastSynergyPercent))
    return std::nullopt;
  return fix;
}

}  // namespace pagescope
