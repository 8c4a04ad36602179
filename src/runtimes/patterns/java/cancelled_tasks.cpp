// A scheduled task that is cancelled stays in its executor's queue until its time comes.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::optional<Match> find(const Clues& clues) {
  const auto tasks = clues.most_of_it([&](const Node& node) {
    return has(clues.type_at(node), "ScheduledThreadPoolExecutor$ScheduledFutureTask");
  });
  if (!tasks) return std::nullopt;
  // Cancelling one clears its callable.
  uint64_t waiting = 0;
  for (const Clues::Id child : clues.tree[tasks->first].children)
    if (clues.tree[child].label == ".callable") waiting += clues.tree[child].own_objects;
  if (waiting > tasks->objects / 2) return std::nullopt;
  return Match{
      "",
      fmt::format("{} scheduled tasks were cancelled, but stay in the queue until they are due.",
                  format_count(tasks->objects - waiting)),
      "Call setRemoveOnCancelPolicy(true) on the ScheduledThreadPoolExecutor.",
      share_of(tasks->bytes, tasks->objects - waiting, tasks->objects)};
}

const Pattern kPattern("cancelled-tasks", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
