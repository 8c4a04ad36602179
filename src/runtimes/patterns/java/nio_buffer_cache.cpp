// A channel copies a heap buffer into a direct one of the same size, and its thread keeps that.
#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::optional<Match> find(const Clues& clues) {
  const auto cached = clues.most_of_it(
      [](const Node& node) { return node.label == " of sun.nio.ch.Util.bufferCache"; });
  if (!cached) return std::nullopt;
  return Match{"",
               "To read or write a heap buffer, a channel copies it into a direct buffer of the "
               "same size. Each thread keeps those for reuse.",
               "Read and write in pieces of 64 KiB or so, or keep only small buffers: "
               "-Djdk.nio.maxCachedBufferSize=262144.",
               cached->bytes};
}

const Pattern kPattern("nio-buffer-cache", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
