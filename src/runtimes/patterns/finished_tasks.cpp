// Tasks or threads that have finished are still referred to, and keep their results.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

const char* fix_for(const Clues& clues) {
  if (is_julia(clues))
    return "Remove each task once you have waited for it: filter!(!istaskdone, tasks). Or end its "
           "body with `nothing`.";
  if (clues.count_at(clues.tree[clues.pile], "Hash"))
    return "Delete each thread's entry when it ends. If threads or fibers are the keys, an "
           "ObjectSpace::WeakMap does that for you.";
  return "Remove each thread once it has ended: threads.select!(&:alive?). Or end its block with "
         "nil.";
}

std::optional<Match> find(const Clues& clues) {
  // Those that still run are roots, so a path goes through only those that have finished.
  const char* type = is_julia(clues) ? "Task" : "Thread";
  const auto finished = clues.most_of_it([&](const Node& node) {
    return node.kind == format::branch_kind::kFinished ||
           (node.parent != HolderTree::kTop && !is_java(clues) && clues.count_at(node, type) > 1);
  });
  if (!finished) return std::nullopt;
  return Match{"",
               fmt::format("{} {} have finished. Each still keeps its result, its own variables, "
                           "and what it captured.",
                           format_count(clues.count_at(clues.tree[finished->first], type)),
                           is_julia(clues) ? "tasks" : "threads"),
               fix_for(clues), finished->bytes};
}

const Pattern kPattern("finished-tasks", Says::how_it_is_kept, find);

}  // namespace
}  // namespace pagescope
