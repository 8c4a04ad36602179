// What sets each collector's heap apart. The agent records it, and the reader fills in G1's for
// version 1 captures.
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

// Its value is G1, Serial, Parallel, ZGC or Shenandoah. A capture without it is G1's.
constexpr const char* kCollectorOption = "collector";

// Of Serial and Parallel.
inline format::HeapTraits traits_of_spaces(std::optional<uint64_t> limit) {
  format::HeapTraits traits{"Java's heap", true, 0, "slice"};
  traits.labels = {{format::part::kWaste, "humongous waste that is resident"},
                   {format::part::kFreePages, "free heap that is resident"},
                   {format::part::kStacks, "thread stacks"},
                   {format::part::kFiles, "libraries"},
                   {kCardTable, "the collector's card table"},
                   {kMarkBitmaps, "the collector's mark bitmaps"}};
  traits.limit = limit;
  traits.limit_name = "-Xmx";
  return traits;
}

inline format::HeapTraits g1_traits(uint64_t region_size, std::optional<uint64_t> limit,
                                    const std::string& version) {
  constexpr long kFirstJdkWithLargerRegions = 18;
  const bool has_larger_regions =
      std::strtol(version.c_str(), nullptr, 10) >= kFirstJdkWithLargerRegions;
  format::HeapTraits traits = traits_of_spaces(limit);
  traits.page_size = region_size;
  traits.page_noun = "region";
  traits.largest_page_size = uint64_t{has_larger_regions ? 512U : 32U} << 20;
  return traits;
}

// Of ZGC and Shenandoah, where each class has one made-up page.
inline format::HeapTraits census_traits() {
  format::HeapTraits traits = traits_of_spaces(std::nullopt);
  traits.page_noun = "class";
  traits.labels.push_back({format::part::kGarbage, "garbage and free heap"});
  traits.is_partial = true;
  return traits;
}

}  // namespace pagescope::gc::hotspot
