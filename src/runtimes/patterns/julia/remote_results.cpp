// A worker keeps each result until the process that asked for it lets go of its Future. Futures are
// tiny, so that process may not collect them for a long time.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::optional<Match> find(const Clues& clues) {
  if (!clues.has_pile() || clues.tree.path_of(clues.pile).rfind("Distributed.PGRP.refs", 0) != 0)
    return std::nullopt;
  uint64_t results = 0;
  for (const BranchShare& share : clues.tree.types_within(clues.pile))
    if (clues.name_of(share.type) == "Distributed.RemoteValue") results = share.objects;
  return Match{
      "",
      fmt::format("This process keeps {} results for the Futures of another. Even dead Futures "
                  "keep theirs, until that other process collects them.",
                  format_count(results)),
      "Call finalize(future) when you are done with each, or use remotecall_fetch or remote_do.",
      clues.bytes(),
      false,
      std::nullopt,
      "Future"};
}

const Pattern kPattern("remote-results", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
