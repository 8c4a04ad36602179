// Work is added to a queue with no limit faster than it is taken.
#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::optional<Match> find(const Clues& clues) {
  const auto queued = clues.most_of_it([&](const Node& node) {
    return Clues::has_sign(node, format::sign_kind::kUnboundedQueue) ||
           (is_ruby(clues) && clues.count_at(node, "Thread::Queue"));
  });
  if (!queued) return std::nullopt;
  return Match{
      "", "This is waiting in a queue that has no limit, so nothing slows those who fill it.",
      in_its_language(clues,
                      "Give the Channel a size, such as Channel(32), so that put! waits for room.",
                      "Use a SizedQueue, so that push waits for room.",
                      "Give the queue a capacity. For an executor, use an ArrayBlockingQueue with "
                      "ThreadPoolExecutor.CallerRunsPolicy."),
      queued->bytes};
}

const Pattern kPattern("unbounded-queue", Says::how_it_is_kept, find);

}  // namespace
}  // namespace pagescope
