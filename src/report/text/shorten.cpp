#include "report/text/shorten.h"

#include <fmt/core.h>

#include "runtimes/profile.h"
#include "text/escape.h"

namespace pagescope {
namespace {

constexpr std::string_view kEllipsis = "…";
constexpr size_t kDeepestShown = 6;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// Keeps what is inside at most `depth` braces.
std::string fold(std::string_view name, size_t depth) {
  std::string folded;
  size_t open = 0;
  for (const char byte : name) {
    if (byte == '}' && open) --open;
    if (open <= depth) folded += byte;
    if (byte == '{' && open++ == depth) folded += kEllipsis;
  }
  return folded;
}

std::string_view head(std::string_view text, size_t width) {
  size_t fits = 0;
  for (size_t end = 1; end <= text.size(); ++end) {
    if (end < text.size() && continues_character(text[end])) continue;
    if (display_width(text.substr(0, end)) > width) break;
    fits = end;
  }
  return text.substr(0, fits);
}

std::string_view tail(std::string_view text, size_t width) {
  size_t fits = text.size();
  for (size_t start = text.size(); start-- > 0;) {
    if (continues_character(text[start])) continue;
    if (display_width(text.substr(start)) > width) break;
    fits = start;
  }
  return text.substr(fits);
}

}  // namespace

// fmt knows which characters are wide, and shows it only in how much it pads.
size_t display_width(std::string_view text) {
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

std::string shorten(std::string_view name, size_t width) {
  if (display_width(name) <= width) return std::string(name);
  std::string bare(name);
  for (const RuntimeProfile* profile : runtime_profiles())
    bare = profile->abbreviate(std::move(bare));
  std::string folded;
  for (size_t depth = kDeepestShown; depth > 0; --depth) {
    folded = fold(bare, depth);
    if (display_width(folded) <= width) return folded;
  }
  if (width == 0) return {};
  // The end says most, as a path's last field does. But a site starts with its file and line, and
  // a type's name comes before its parameters.
  const bool starts_well = folded.find(" in ") != std::string::npos || folded.back() == '}';
  const size_t tail_width = (width - 1) * (starts_well ? 1 : 2) / 3;
  return fmt::format("{}{}{}", head(folded, width - 1 - tail_width), kEllipsis,
                     tail(folded, tail_width));
}

std::string brief(const std::string& name) {
  constexpr size_t kLongestName = 60;
  return shorten(printable(name), kLongestName);
}

}  // namespace pagescope
