#include "analysis/pages/heaps.h"

#include <algorithm>

#include "analysis/compare/row_sums.h"

namespace pagescope {

std::vector<HeapUsage> usage_by_heap(const format::Commit& commit, const Snapshot& snapshot) {
  std::vector<HeapUsage> heaps;
  heaps.reserve(commit.heaps.size());
  for (const format::HeapTraits& traits : commit.heaps) heaps.push_back({traits, {}});
  for (const Page& page : snapshot.pages) heaps.at(page.header.heap).pages += page;
  return heaps;
}

void add_heaps(std::vector<HeapUsage>& sum, const std::vector<HeapUsage>& more) {
  for (const HeapUsage& heap : more) {
    const auto known = std::find_if(sum.begin(), sum.end(), [&](const HeapUsage& each) {
      return each.traits.name == heap.traits.name;
    });
    if (known == sum.end()) {
      sum.push_back(heap);
      continue;
    }
    RowSums::combine(known->pages, heap.pages);
    if (known->traits.page_size != heap.traits.page_size) known->traits.page_size = 0;
  }
}

bool all_move(const std::vector<HeapUsage>& heaps) {
  bool any = false;
  for (const HeapUsage& heap : heaps) {
    if (heap.pages.count == 0) continue;
    if (!heap.traits.moves_objects) return false;
    any = true;
  }
  return any;
}

}  // namespace pagescope
