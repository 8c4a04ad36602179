// Listeners are added again and again and never removed. Each keeps the object that it is for.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

constexpr uint64_t kMany = 32;

std::optional<Match> find(const Clues& clues) {
  const auto callbacks = clues.most_of_it([&](const Node& node) {
    return is_ruby(clues) ? clues.count_at(node, "Proc") + clues.count_at(node, "Method") >= kMany
                          : node.own_objects >= kMany && has(clues.type_at(node), "$$Lambda");
  });
  if (!callbacks) return std::nullopt;
  return Match{
      "",
      fmt::format("This holds many {}, each with the objects that it refers to.",
                  is_ruby(clues) ? "blocks" : "lambdas"),
      "If they are listeners, remove each when its object is done, or subscribe only once.",
      callbacks->bytes, true};
}

const Pattern kPattern("callbacks-never-removed", Says::where_it_is_kept, find);

}  // namespace
}  // namespace pagescope
