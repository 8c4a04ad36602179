// One exception is thrown again and again, and each time something adds a suppressed one to it.
#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

constexpr uint64_t kMany = 100;  // for each list
constexpr Bytes kLeastReferenceBytes = 4;

// Exceptions of the first one's own class are counted at its step, and not below its list.
bool has_long_list(const Clues& clues, const Node& exceptions) {
  for (const Clues::Id child : exceptions.children) {
    const Node& list = clues.tree[child];
    if (list.label == ".suppressedExceptions" &&
        exceptions.own_objects >= kMany * list.own_objects &&
        list.all.bytes >= kLeastReferenceBytes * exceptions.own_objects &&
        exceptions.own_objects >= kMany)
      return true;
  }
  return false;
}

std::optional<Match> find(const Clues& clues) {
  const auto added = clues.most_of_it([&](const Node& node) {
    return (node.label == ".suppressedExceptions" &&
            node.all.objects >= kMany * node.own_objects) ||
           has_long_list(clues, node);
  });
  if (!added) return std::nullopt;
  return Match{"",
               "This exception is reused, and keeps every one that addSuppressed or "
               "try-with-resources has added to it.",
               "Throw a new exception each time, or construct the shared one with "
               "enableSuppression set to false.",
               added->bytes};
}

const Pattern kPattern("suppressed-exceptions", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
