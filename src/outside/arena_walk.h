// Splits one of glibc's heaps into used and free, from outside. The process runs on meanwhile, so
// the result is an estimate, and the walk stops at a header that makes no sense.
#pragma once

#include <chrono>

#include "outside/resident_pages.h"
#include "process/process_memory.h"

namespace pagescope::outside {

// Resident bytes.
struct ArenaSplit {
  uint64_t used = 0, free = 0;
  uint64_t not_walked = 0;
};

// Every heap but the main one starts with a HeapInfo. It stops walking at `limit`.
ArenaSplit walk_arena(const ProcessMemory& memory, const ResidentPages& pages, uint64_t start,
                      uint64_t end, bool has_info, std::chrono::steady_clock::time_point limit);

}  // namespace pagescope::outside
