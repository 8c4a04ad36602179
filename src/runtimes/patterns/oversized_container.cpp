// A container that grew, was emptied, and kept its room.
#include <fmt/core.h>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

std::string fix_for(const Clues& clues, const std::string& type) {
  if (is_julia(clues) && has(type, "IOBuffer"))
    return "Replace it with a new one after a large use.";
  if (is_julia(clues) && type == "IdDict") return "Copy its entries into a new one: IdDict(d).";
  if (is_julia(clues))
    return "Shrink it after removing entries: sizehint!(x, length(x)). delete! and empty! keep the "
           "room.";
  if (is_ruby(clues) && type == "Hash")
    return "Rebuild it after removing entries: hash.rehash. shift keeps the room, and before Ruby "
           "3.3 so do delete and clear.";
  if (is_ruby(clues))
    return fmt::format("Keep a copy that fits: {}.",
                       type == "String" ? "String.new << text" : "[].concat(list)");
  if (has(type, "StringBu"))
    return "setLength(0) keeps the room. After a large use, call trimToSize(), or make a new one.";
  if (type == "ArrayList" || type == "Vector") return "Call trimToSize() after removing entries.";
  return "It never shrinks, even when it is cleared. After a large use, replace it with a new one.";
}

std::optional<Match> find(const Clues& clues) {
  struct Sum {
    Bytes unused = 0;
    uint64_t objects = 0, used = 0, room = 0;
  };
  std::map<std::string, Sum> by_type;
  clues.for_each_sign(format::sign_kind::kOversized, [&](const Node& node, const Sign& sign) {
    Sum& sum = by_type[bare_name(clues.name_of(sign.type_id))];
    const Bytes used = share_of(sign.bytes, sign.used, sign.room);
    // Room that was never written to is not resident.
    sum.unused += sign.bytes - std::min(sign.bytes, node.all.nonresident_bytes + used);
    sum.objects += sign.objects;
    sum.used += sign.used;
    sum.room += sign.room;
  });
  for (const auto& [type, sum] : by_type) {
    if (sum.unused < clues.bytes() / 2) continue;
    const std::string subject =
        sum.objects == 1 ? fmt::format("This {} has", type)
                         : fmt::format("These {} {} have", format_count(sum.objects), type);
    return Match{
        "",
        fmt::format("{} room for {} entries, but only {} {} in use.", subject,
                    format_count(sum.room), format_count(sum.used), sum.used == 1 ? "is" : "are"),
        fix_for(clues, type), std::min(sum.unused, clues.bytes())};
  }
  return std::nullopt;
}

const Pattern kPattern("oversized-container", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
