// The compiler's objects live for good. If it runs amid short-lived data, they pin that data's
// pages.
#include <fmt/core.h>

#include "analysis/blame/grouping.h"
#include "analysis/blame/sites.h"
#include "analysis/pages/occupancy.h"
#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::optional<Match> find(const Clues& clues) {
  if (!is_julia(clues) || clues.finding.cause != Cause::fragmentation) return std::nullopt;
  const Snapshot& snapshot = clues.tree.snapshot;
  if (snapshot.holders.empty()) return std::nullopt;
  const Usage runtimes = usage_of(snapshot, {std::nullopt, kUnnamedHolder});
  if (runtimes.pinned_bytes < clues.finding.bytes / 2) return std::nullopt;
  // Compiled first, they would still lie among the compiler's own garbage of those sizes.
  Bytes largest_slot = 0;
  for (const SizeClass& size_class : size_classes_of(snapshot))
    if (size_class.pages.waste_bytes >= runtimes.pinned_bytes / 20)
      largest_slot = std::max<Bytes>(largest_slot, size_class.slot_size);
  Bytes own_garbage = 0;
  if (const auto& type = clues.finding.type; type && !type->sites.empty())
    for (const Allocated& row : allocations_of(snapshot).by_line)
      if (describe(row.site) == describe(type->sites.front()) &&
          row.bytes <= row.count * largest_slot)
        own_garbage += row.bytes;
  const bool is_known = own_garbage && own_garbage < runtimes.reclaimable_bytes / 2;
  return Match{
      "",
      "These are Julia's own types and methods. They were compiled while short-lived objects "
      "filled the heap, and now keep those objects' pages.",
      "Compile first: call that code once for each type, or use precompile, before the work "
      "begins.",
      runtimes.reclaimable_bytes - (is_known ? own_garbage : 0), !is_known};
}

const Pattern kPattern("compiler-pins", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
