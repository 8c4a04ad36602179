// A heap of equal regions whose collector moves objects. Its figures count against the heap's limit
// whether or not they are resident, so they are no part of RSS.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "analysis/pages/totals.h"
#include "format/records.h"

namespace pagescope {

struct RegionHeap {
  Bytes region_size = 0;          // 0 in a sum of heaps that differ in it
  Bytes largest_region_size = 0;  // that the user could choose; 0 if there is no choice
  std::optional<Bytes> limit;
  std::string limit_name;
  Bytes committed = 0;
  Bytes used = 0;   // objects, dead or alive, and the whole of humongous regions
  Bytes waste = 0;  // behind live humongous objects
  // By page kind. A count is of regions, however many an object spans.
  std::map<uint32_t, PageTotals> kinds;
  std::map<std::pair<std::string, Bytes>, uint64_t> humongous;  // live ones, by type and size
  std::map<Bytes, uint64_t> big_objects;                        // as in Snapshot
  uint64_t processes = 1;
};

// The snapshot's first heap of that kind, if it has one.
std::optional<RegionHeap> region_heap_of(const format::Commit& commit, const Snapshot& snapshot);

RegionHeap& operator+=(RegionHeap& sum, const RegionHeap& more);

Bytes young_garbage_of(const RegionHeap& heap);
Bytes garbage_of(const RegionHeap& heap);

}  // namespace pagescope
