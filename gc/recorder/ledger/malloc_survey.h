// Where glibc's malloc keeps its memory, and how much of that is in use.
#pragma once

#include <optional>
#include <vector>

#include "recorder/ledger/residency.h"

namespace pagescope::gc {

struct MallocSurvey {
  std::vector<Range> arenas;         // in address order
  std::vector<Range> mapped_chunks;  // large blocks with a mapping each, in address order
  uint64_t arena_count = 0;
  uint64_t used_in_arenas = 0;
  uint64_t untrimmable = 0;  // free, but in holes or ends smaller than a page; an estimate
};

// Both give nothing if the process uses another allocator.
std::optional<MallocSurvey> survey_malloc(Residency& residency);
std::optional<uint64_t> malloc_bytes_in_use();

}  // namespace pagescope::gc
