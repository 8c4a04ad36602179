// Tasks or threads are started again and again, and then wait for something that never comes.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

constexpr uint32_t kMany = 256;  // more than a usual pool has

std::optional<Match> find(const Clues& clues) {
  const auto crowd = clues.most_of_it([](const Node& node) {
    return node.kind == format::branch_kind::kThreads && node.members >= kMany;
  });
  if (!crowd) return std::nullopt;
  return Match{
      "",
      fmt::format(
          "{} similar {} have not ended. Each keeps its local variables, and what it was given.",
          format_count(clues.tree[crowd->first].members), is_julia(clues) ? "tasks" : "threads"),
      in_its_language(
          clues,
          "If their work is done, let them end: close the Channel, or notify what they wait for.",
          "If their work is done, let them end: close the Queue that they wait on, or kill them.",
          "If their work is done, let them end: call shutdown() on each executor, or share one."),
      crowd->bytes, true};
}

const Pattern kPattern("waiting-tasks", Says::where_it_is_kept, find);

}  // namespace
}  // namespace pagescope
