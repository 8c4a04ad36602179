// Objects that stand for memory outside the heap, and that nothing has closed.
#include <fmt/core.h>

#include <array>

#include "runtimes/patterns/words.h"

namespace pagescope {
namespace {

struct Resource {
  std::string_view type;  // the start of its name
  const char* fix;
};

constexpr const char* kCloseInRuby =
    "Call close on each when you are done with it, in an ensure block.";
constexpr const char* kEnd = "Call end() on each when you are done with it, in a finally block.";

constexpr std::array kResources{
    Resource{"Zlib::", kCloseInRuby},
    Resource{"File", kCloseInRuby},
    Resource{"TCPSocket", kCloseInRuby},
    Resource{"OpenSSL::SSL::SSLSocket", kCloseInRuby},
    Resource{"SQLite3::", kCloseInRuby},
    Resource{"PG::Result", "Call clear on each when you have read it."},
    Resource{"Mysql2::Result", "Call free on each when you have read it."},
    Resource{"java.util.zip.Inflater", kEnd},
    Resource{"java.util.zip.Deflater", kEnd},
    Resource{"Base.IOStream", "Call close on each when you are done with it, or use open(...) do."},
};

std::optional<Match> find(const Clues& clues) {
  const std::optional<OwnerUsage>& owner = clues.finding.owner;
  if (!owner || !owner->is_of_objects() || owner->is_mapping()) return std::nullopt;
  const auto* resource =
      std::find_if(kResources.begin(), kResources.end(), [&](const Resource& each) {
        return each.type == "File" ? owner->name == each.type
                                   : owner->name.rfind(each.type, 0) == 0;
      });
  if (resource == kResources.end()) return std::nullopt;
  const bool is_in_stream =
      clues.most_of_it([&](const Node& node) { return has(clues.type_at(node), "putStream"); })
          .has_value();
  const Bytes bytes =
      clues.has_pile() ? clues.tree[clues.pile].all.native_bytes : clues.finding.bytes;
  return Match{"",
               fmt::format("Each {} keeps its memory until it is closed, and these never were.",
                           bare_name(owner->name.substr(0, owner->name.find('$')))),
               is_in_stream
                   ? "Close each stream when you are done with it, with try-with-resources."
                   : resource->fix,
               std::min(bytes, owner->blocks.resident)};
}

const Pattern kPattern("unclosed-resource", Says::what_is_wrong, find);

}  // namespace
}  // namespace pagescope
