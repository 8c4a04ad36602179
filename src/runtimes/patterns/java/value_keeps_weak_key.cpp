// A weak map holds its values strongly, so a value that refers to its own key is never dropped.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::optional<Match> find(const Clues& clues) {
  const auto kept = clues.most_of_it(
      [](const Node& node) { return Clues::has_sign(node, format::sign_kind::kKeepsKey); });
  if (!kept) return std::nullopt;
  uint64_t entries = 0;
  clues.for_each_sign(format::sign_kind::kKeepsKey,
                      [&](const Node& /*node*/, const Sign& sign) { entries += sign.objects; });
  if (entries < kept->objects / 2) return std::nullopt;
  return Match{
      "",
      fmt::format("In this WeakHashMap, {} values refer to their own keys, so those keys are "
                  "never collected.",
                  format_count(entries)),
      "Remove the value's reference to its key, or make that a WeakReference.", kept->bytes, true};
}

const Pattern kPattern("value-keeps-weak-key", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
