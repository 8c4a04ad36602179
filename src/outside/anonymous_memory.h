// Tells apart, from outside, what an anonymous mapping is used for. The kernel joins neighbouring
// mappings, so one may have stacks, blocks from malloc and a collector's pages in any order.
#pragma once

#include <chrono>
#include <map>
#include <string_view>
#include <vector>

#include "outside/resident_pages.h"
#include "process/process_memory.h"

namespace pagescope::outside {

// Resident bytes by the key of the ledger's part.
using Uses = std::map<std::string_view, uint64_t>;

class AnonymousMemory {
 public:
  // `page_sizes` are those that the collector's pages may have.
  AnonymousMemory(const ProcessMemory& memory, std::vector<uint64_t> page_sizes);

  // It leaves out memory whose use is unclear. `follows_guard` says that an unreadable page comes
  // just before the mapping.
  Uses uses_of(const ProcMapping& mapping, bool follows_guard);

  uint64_t arenas = 0;
  bool ran_out_of_time = false;

 private:
  struct Start {
    uint64_t first, second;
  };
  class Scan;

  bool is_page_of_collector(uint64_t address, uint64_t record) const;

  const ProcessMemory& memory_;
  const std::vector<uint64_t> page_sizes_;
  const Descriptor pagemap_;
  // What is left of the time for walking malloc's arenas, and for scanning other pages.
  std::chrono::steady_clock::duration time_to_walk_, time_to_scan_;
};

}  // namespace pagescope::outside
