// A heap made of equal regions, as G1's is. Its figures count against the heap's limit whether or
// not they are resident, so they are no part of RSS.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "analysis/totals.h"
#include "format/records.h"

namespace pagescope {

struct RegionHeap {
  Bytes region_size = 0;  // 0 in a sum of heaps that differ in it
  std::optional<Bytes> limit;
  Bytes committed = 0;
  Bytes used = 0;   // objects, dead or alive, and the whole of humongous regions
  Bytes waste = 0;  // behind live humongous objects
  // By pagescope_page_kind. A count is of regions, however many an object spans.
  std::map<uint32_t, PageTotals> kinds;
  std::map<std::pair<std::string, Bytes>, uint64_t> humongous;  // live ones, by type and size
  std::map<Bytes, uint64_t> big_objects;                        // as in Snapshot
  uint64_t processes = 1;
};

// Nothing for any other heap.
std::optional<RegionHeap> region_heap_of(const format::Commit& commit, const Snapshot& snapshot);

RegionHeap& operator+=(RegionHeap& sum, const RegionHeap& more);

Bytes young_garbage_of(const RegionHeap& heap);
Bytes garbage_of(const RegionHeap& heap);

}  // namespace pagescope
