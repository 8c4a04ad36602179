// Each of a snapshot's heaps by itself.
#pragma once

#include <vector>

#include "analysis/pages/totals.h"
#include "format/records.h"

namespace pagescope {

struct HeapUsage {
  format::HeapTraits traits;
  PageTotals pages;  // of every kind: big objects and free pages too
};

// By id.
std::vector<HeapUsage> usage_by_heap(const format::Commit& commit, const Snapshot& snapshot);
// Adds those of another process, by name.
void add_heaps(std::vector<HeapUsage>& sum, const std::vector<HeapUsage>& more);

// Whether every heap that has pages packs its own survivors, which leaves none for the program to
// pack.
bool all_move(const std::vector<HeapUsage>& heaps);

}  // namespace pagescope
