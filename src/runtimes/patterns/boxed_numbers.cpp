// Numbers are kept one to an object, where an array would keep them side by side.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

// 0 unless it is a boxed number.
Bytes width_of(const std::string& type) {
  for (const char* wide : {"java.lang.Long", "java.lang.Double", "Int64", "UInt64", "Float64"})
    if (type == wide) return 8;
  for (const char* narrow : {"java.lang.Integer", "java.lang.Float", "Int32", "UInt32", "Float32"})
    if (type == narrow) return 4;
  return 0;
}

std::optional<Match> find(const Clues& clues) {
  if (!clues.has_pile()) return std::nullopt;
  uint64_t boxes = 0;
  Bytes boxed = 0, plain = 0;
  for (const BranchShare& share : clues.tree.types_within(clues.pile)) {
    const Bytes width = width_of(clues.name_of(share.type));
    if (!width) continue;
    boxes += share.objects;
    boxed += resident_bytes_of(share);
    plain += width * share.objects;
  }
  if (boxed < clues.bytes() / 2 || plain >= boxed) return std::nullopt;
  return Match{
      "",
      fmt::format("Most of this is {} numbers, each in an object of its own.", format_count(boxes)),
      is_julia(clues)
          ? "If they are all needed, give their container a concrete type, such as Float64[] in "
            "place of []."
          : "If they are all needed, keep them in an array of a primitive type, such as long[].",
      clues.bytes() - plain, true};
}

const Pattern kPattern("boxed-numbers", Says::how_it_is_stored, find);

}  // namespace
}  // namespace pagescope
