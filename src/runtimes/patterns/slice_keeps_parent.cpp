// Small slices, each of which keeps the whole of a large string or array.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

// The parents will then be garbage, and Ruby lets this much of that pile up between collections:
// the default of RUBY_GC_MALLOC_LIMIT_MAX.
constexpr Bytes kRubysGarbage = 32U << 20;

std::string fix_for(const Clues& clues, const std::string& type) {
  if (is_julia(clues))
    return type == "SubString" ? "Keep a copy of each: String(slice)."
                               : "Keep a copy of each: copy(view).";
  if (is_ruby(clues))
    return type == "String" ? "Keep a copy of each: String.new(capacity: slice.bytesize) << slice. "
                              "dup shares the parent too."
                            : "Keep a copy of each: [].concat(slice). dup shares the parent too.";
  return has(type, "Buffer") ? "Copy each slice's contents into an array of its own."
                             : "Keep a copy of each: new ArrayList<>(slice).";
}

std::optional<Match> find(const Clues& clues) {
  struct Sum {
    std::map<const Node*, Bytes> keeping;
    uint64_t objects = 0, used = 0, room = 0;
  };
  std::map<std::string, Sum> by_type;
  clues.for_each_sign(format::sign_kind::kSlice, [&](const Node& node, const Sign& sign) {
    Sum& sum = by_type[bare_name(clues.name_of(sign.type_id))];
    if (sign.room) sum.keeping[&node] = resident_bytes_of(node.all);
    sum.objects += sign.objects;
    sum.used += sign.used;
    sum.room += sign.room;
  });
  for (const auto& [type, sum] : by_type) {
    Bytes kept = 0;
    for (const auto& [node, bytes] : sum.keeping) kept = std::min(kept + bytes, clues.bytes());
    const Bytes unused = kept - share_of(kept, sum.used, sum.room);
    if (!unused || unused < clues.bytes() / 2) continue;
    return Match{
        "",
        fmt::format(
            "A slice keeps the whole of its parent. The {} here ({}) use {} of their parents.",
            format_count(sum.objects), type, format_share(sum.used, sum.room)),
        fix_for(clues, type), unused - (is_ruby(clues) ? std::min(kRubysGarbage, unused / 4) : 0)};
  }
  return std::nullopt;
}

const Pattern kPattern("slice-keeps-parent", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
