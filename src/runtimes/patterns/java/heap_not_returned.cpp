// The JVM keeps the room that it once needed, unless it is told to give it back.
#include <fmt/format.h>

#include "analysis/pages/ledger.h"
#include "analysis/pages/regions.h"
#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

constexpr Bytes kMiB = 1U << 20;
// The heap that stays beyond the live objects, as a share of them: free room, and a young space.
constexpr Bytes kPartsOfLive = 5;
constexpr Bytes kSmallYoungSpace = 32 * kMiB;

struct Remedy {
  std::string fix;
  Bytes saving;
};

Remedy for_g1(const format::Commit& commit, Bytes live, Bytes resident) {
  const auto option = [&](const char* name) { return number_of_option(commit, name); };
  std::vector<std::string> flags;
  if (!option("G1PeriodicGCInterval")) flags.emplace_back("-XX:G1PeriodicGCInterval=60000");
  if (!option("MaxHeapFreeRatio")) {
    // The JVM refuses to start if the least free share is above the most.
    const uint64_t least = option("MinHeapFreeRatio").value_or(0);
    if (!option("MinHeapFreeRatio")) flags.emplace_back("-XX:MinHeapFreeRatio=5");
    flags.push_back(fmt::format("-XX:MaxHeapFreeRatio={}", std::max<uint64_t>(least, 10)));
  }
  const Bytes needed = live + live / kPartsOfLive;
  const Bytes floor = option("MinHeapSize").value_or(0);
  std::string fix;
  if (!flags.empty())
    fix = fmt::format(
        "Start Java with {}. It then shrinks the heap when it is idle, at the cost of more "
        "collections.",
        fmt::join(flags, " "));
  if (floor > 2 * needed)
    fix += fmt::format(
        "{}The heap never shrinks below its starting size, which is set to {}, so lower that.",
        fix.empty() ? "" : " ", format_bytes(floor));
  if (fix.empty())
    fix = "It is already set to shrink the heap, and will once it has been idle for long enough.";
  return {fix, resident - std::min(resident, needed)};
}

// These fill their young space again and again, so all of it stays resident.
Remedy for_spaces(const format::Commit& commit, Bytes live, Bytes resident) {
  const bool is_set = option_of(commit, "NewSize") == option_of(commit, "MaxNewSize");
  return {fmt::format("{}, at the cost of more collections.",
                      is_set ? "Lower the size that you give the young space, say to 32 MiB"
                             : "Start Java with -Xmn32m for a smaller young space"),
          resident - std::min(resident, live + kSmallYoungSpace)};
}

Remedy for_concurrent(const format::Commit& commit, Bytes live, Bytes resident) {
  const Bytes goal = (2 * live / kSmallYoungSpace + 2) * kSmallYoungSpace;
  const bool is_set =
      number_of_option(commit, "SoftMaxHeapSize") <
      find_amount(commit.ledger->facts, format::fact::kHeapLimit).value_or(format::Amount{}).value;
  return {fmt::format("{}. It then collects sooner, and tries to keep the heap that small.",
                      is_set ? "Lower the heap's soft limit to about " + format_bytes(goal)
                             : fmt::format("Start Java with -XX:SoftMaxHeapSize={}m", goal / kMiB)),
          resident - std::min(resident, goal)};
}

std::optional<Match> find(const Clues& clues) {
  const Cause cause = clues.finding.cause;
  if (!is_java(clues) || !clues.commit.ledger ||
      (cause != Cause::free_heap && cause != Cause::garbage))
    return std::nullopt;
  const std::optional<RegionHeap> heap = region_heap_of(clues.commit, clues.tree.snapshot);
  if (heap && cause == Cause::garbage && young_garbage_of(*heap) * 2 <= garbage_of(*heap))
    return std::nullopt;
  const auto part = [&](const char* key) {
    return find_amount(clues.commit.ledger->parts, key).value_or(format::Amount{}).value;
  };
  const Bytes live =
      part(format::part::kLive) + part(format::part::kLarge) + part(format::part::kWaste);
  const Bytes resident = live + part(format::part::kGarbage) + part(format::part::kFreePages);
  const std::string collector = option_of(clues.commit, "collector").value_or("G1");
  const auto remedy_for = collector == "G1" ? for_g1 : heap ? for_spaces : for_concurrent;
  const auto [fix, saving] = remedy_for(clues.commit, live, resident);
  return Match{"",
               fmt::format("The heap has {} resident for {} of live objects. {} keeps that room to "
                           "reuse it, so this is no leak.",
                           format_bytes(resident), format_bytes(live), collector),
               fix, saving, collector != "G1"};
}

const Pattern kPattern("heap-not-returned", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
