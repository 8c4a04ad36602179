#include "analysis/pages/totals.h"

#include "analysis/pages/waste.h"

namespace pagescope {

PageTotals& operator+=(PageTotals& totals, const Page& page) {
  ++totals.count;
  totals.bytes += page.header.length;
  totals.live_bytes += page.live_bytes;
  totals.garbage_bytes += page.garbage_bytes;
  totals.empty_bytes += page.header.length - page.live_bytes - page.garbage_bytes;
  totals.waste_bytes += waste_of(page);
  return totals;
}

PageTotals total_of(const Snapshot& snapshot, PageGroup group) {
  PageTotals totals;
  for (const Page& page : snapshot.pages)
    if (traits_of(page.header).group == group) totals += page;
  return totals;
}

}  // namespace pagescope
