// Where malloc keeps its memory, and how much of that is in use: all that a ledger needs.
#pragma once

#include <optional>
#include <vector>

#include "recorder/ledger/residency.h"

namespace pagescope::gc {

struct MallocSurvey {
  std::vector<Range> arenas;         // in address order
  std::vector<Range> mapped_chunks;  // large blocks with a mapping each, in address order
  uint64_t used_in_arenas = 0;
  std::optional<uint64_t> arena_count;
  std::optional<uint64_t> untrimmable;  // free, but in holes smaller than a page; an estimate
  std::optional<uint64_t> retained;
};

// Call it early, on a thread of the host's: it may take a block from malloc, and give it back.
void find_allocator();
// Some shells bring a malloc of their own, which expects a single thread.
bool can_malloc_on_any_thread();

// Both give nothing if the allocator is not one that we can read.
std::optional<MallocSurvey> survey_malloc(Residency& residency);
std::optional<uint64_t> malloc_bytes_in_use();

}  // namespace pagescope::gc
