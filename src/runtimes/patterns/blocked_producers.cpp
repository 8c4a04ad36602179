// A task or a thread for each item, all waiting to put theirs into a queue that is full.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

constexpr uint32_t kLeastProducers = 4;

std::optional<Match> find(const Clues& clues) {
  const auto is_crowd = [](const Node& node) {
    return node.kind == format::branch_kind::kBlocked && node.members >= kLeastProducers;
  };
  const auto blocked = clues.most_of_it(is_crowd);
  if (!blocked) return std::nullopt;
  const Node& group = clues.tree[blocked->first];
  return Match{
      "",
      fmt::format("{} {} have each made an item, and wait for room in a full queue. The queue's "
                  "own limit does not count those items.",
                  format_count(group.members), is_julia(clues) ? "tasks" : "threads"),
      in_its_language(
          clues, "Let one task, or a few, make the items in a loop, in place of one task each.",
          "Let one thread, or a few, make the items in a loop, in place of one thread each.",
          "Use a few producers, or take a Semaphore before making each item."),
      blocked->bytes - blocked->bytes / group.members};
}

const Pattern kPattern("blocked-producers", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
