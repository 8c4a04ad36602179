// Text that varies is interned as symbols, which the runtime never frees.
#include <fmt/core.h>

#include "analysis/verdict/gathering.h"
#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::optional<Match> find(const Clues& clues) {
  const std::optional<OwnerUsage>& owner = clues.finding.owner;
  if (owner && owner->kind == format::owner_kind::kSymbols)
    return Match{"", "Each different text that is made into a Symbol adds one more.",
                 "Do not intern text that varies, such as keys from requests. Keep it as strings.",
                 std::min(clues.finding.bytes, owner->blocks.resident)};
  const Node* symbols = kept_symbols_in(clues.tree);
  if (!symbols || clues.has_pile() || !clues.finding.is_gathered ||
      clues.finding.cause != Cause::live)
    return std::nullopt;
  return Match{"",
               fmt::format("There are {} symbols that are never freed. Any name of a method, a "
                           "variable or a thread-local becomes one.",
                           format_count(symbols->members)),
               "Do not build such names from text that varies. Use one fixed name, and keep what "
               "varies as the keys of a Hash.",
               clues.finding.bytes};
}

const Pattern kPattern("kept-symbols", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
