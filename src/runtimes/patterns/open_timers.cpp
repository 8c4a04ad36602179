// A timer that has yet to fire, or that repeats, keeps its callback though nobody else needs it.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

constexpr uint64_t kMany = 32;

uint64_t timers_at(const Clues& clues, const Node& node) {
  if (node.kind == format::branch_kind::kTimers) return node.members;
  return clues.count_at(node,
                        "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask");
}

std::optional<Match> find(const Clues& clues) {
  const auto kept =
      clues.most_of_it([&](const Node& node) { return timers_at(clues, node) >= kMany; });
  if (!kept) return std::nullopt;
  return Match{
      "",
      fmt::format(
          "{} {} are still waiting. Each keeps its callback, and whatever the callback refers to.",
          format_count(timers_at(clues, clues.tree[kept->first])),
          is_julia(clues) ? "Timers" : "scheduled tasks"),
      is_julia(clues) ? "Call close on each Timer when you are done with it."
                      : "Call cancel on each one's future when its work is done, with "
                        "setRemoveOnCancelPolicy(true) on the executor.",
      kept->bytes};
}

const Pattern kPattern("open-timers", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
