// The RSS and ledgers of several processes as one.
#pragma once

#include "format/records.h"

namespace pagescope {

// The heaps of `a` that `b` has too, by name.
std::vector<format::HeapTraits> shared_heaps(const format::Commit& a, const format::Commit& b);

// A figure that either lacks is left out. The trigger is empty if they differ.
void add_commit(format::Commit& sum, const format::Commit& more);

}  // namespace pagescope
