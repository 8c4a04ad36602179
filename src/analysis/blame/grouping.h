// Adds up live objects by any key. Types, holders and sizes all use this, so their figures agree.
#pragma once

#include <map>
#include <type_traits>

#include "analysis/blame/selection.h"
#include "analysis/blame/usage.h"
#include "analysis/pages/packing.h"
#include "analysis/pages/waste.h"

namespace pagescope {

inline void add_to(Usage& sum, const Usage& more) {
  sum.live += more.live;
  sum.live_bytes += more.live_bytes;
  sum.pinned_bytes += more.pinned_bytes;
  sum.reclaimable_bytes += more.reclaimable_bytes;
  sum.pages += more.pages;
  sum.nonresident_bytes += more.nonresident_bytes;
  sum.native_bytes += more.native_bytes;
}

// Calls visit(share, pinned_bytes). Without holders, each type is one unnamed share.
template <class Visit>
void for_each_share(const Page& page, Visit&& visit) {
  WasteShares waste(page);
  for (const HeldShare& share : page.held) visit(share, waste.take(share.live));
  if (!page.held.empty()) return;
  const bool counts_objects = traits_of(page.header).counts_objects;
  for (const Tally& tally : page.tallies) {
    const HeldShare share{tally.type, HolderId::unnamed, counts_objects ? tally.live : 0,
                          tally.live_bytes};
    if (tally.live) visit(share, waste.take(share.live));
  }
}

// A map from each key_of(page, share) to the usage of the selected objects that have that key.
template <class KeyOf>
auto usage_by(const Snapshot& snapshot, const Selection& selection, KeyOf&& key_of) {
  using Key = std::invoke_result_t<KeyOf, const Page&, const HeldShare&>;
  struct Sums {
    Usage usage;
    Packing packing;
    const Page* page = nullptr;  // the latest
    uint32_t live_on_page = 0;
  };
  std::map<Key, Sums> groups;
  const std::vector<bool> holders = selected_holders(snapshot, selection);
  for (const Page& page : snapshot.pages) {
    for_each_share(page, [&](const HeldShare& share, Bytes pinned_bytes) {
      if (!selects(selection, share.type) || !holders[index_of(share.holder)]) return;
      Sums& sums = groups[key_of(page, share)];
      if (sums.page != &page) {
        sums.page = &page;
        sums.live_on_page = 0;
        if (traits_of(page.header).group == PageGroup::pages) ++sums.usage.pages;
      }
      sums.usage.live += share.live;
      sums.usage.live_bytes += share.live_bytes;
      sums.usage.nonresident_bytes += std::min(share.live_bytes, page.nonresident_bytes);
      sums.usage.pinned_bytes += pinned_bytes;
      sums.live_on_page += share.live;
      if (sums.live_on_page == page.live) sums.packing.add(page);
    });
  }
  std::map<Key, Usage> usage;
  for (auto& [key, sums] : groups) {
    sums.usage.reclaimable_bytes = sums.packing.reclaimable_bytes();
    usage.emplace_hint(usage.end(), key, sums.usage);
  }
  return usage;
}

inline Usage usage_of(const Snapshot& snapshot, const Selection& selection) {
  return usage_by(snapshot, selection, [](const Page&, const HeldShare&) { return 0; })[0];
}

}  // namespace pagescope
