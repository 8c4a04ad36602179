// A CompletableFuture keeps every stage that was chained to it, until it completes.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

constexpr uint64_t kManyStages = 100;  // for each future

std::optional<Match> find(const Clues& clues) {
  if (!clues.has_pile()) return std::nullopt;
  const Node& futures = clues.tree[clues.pile];
  // The stages' own futures are counted at this same step, so count those who hold one.
  const uint64_t holders = std::max<uint64_t>(1, clues.tree[futures.parent].own_objects);
  for (const Clues::Id child : futures.children) {
    const Node& stages = clues.tree[child];
    if (stages.label != ".stack" || !has(clues.type_at(stages), "CompletableFuture$") ||
        stages.own_objects < kManyStages * holders)
      continue;
    return Match{"",
                 fmt::format("A CompletableFuture here has not completed, so it keeps the {} "
                             "stages that were chained to it.",
                             format_count(stages.own_objects)),
                 "Chain to a long-lived future only once, not for each piece of work. Or complete "
                 "it, and start a new one.",
                 clues.bytes()};
  }
  return std::nullopt;
}

const Pattern kPattern("future-never-completes", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
