// What sets G1's heap apart. The agent records it, and the reader fills it in for version 1
// captures.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

#include "format/heap.h"
#include "format/ledger.h"

namespace pagescope::gc::hotspot {

// Parts of the ledger.
constexpr const char* kCardTable = "card_table";
constexpr const char* kMarkBitmaps = "mark_bitmaps";

inline format::HeapTraits g1_traits(uint64_t region_size, std::optional<uint64_t> limit,
                                    const std::string& version) {
  constexpr long kFirstJdkWithLargerRegions = 18;
  const bool has_larger_regions =
      std::strtol(version.c_str(), nullptr, 10) >= kFirstJdkWithLargerRegions;
  format::HeapTraits traits{"Java's heap", true, region_size, "region"};
  traits.labels = {{format::part::kWaste, "humongous waste that is resident"},
                   {format::part::kFreePages, "free heap that is resident"},
                   {format::part::kStacks, "thread stacks"},
                   {format::part::kFiles, "libraries"},
                   {kCardTable, "the collector's card table"},
                   {kMarkBitmaps, "the collector's mark bitmaps"}};
  traits.limit = limit;
  traits.limit_name = "-Xmx";
  traits.largest_page_size = uint64_t{has_larger_regions ? 512U : 32U} << 20;
  return traits;
}

}  // namespace pagescope::gc::hotspot
