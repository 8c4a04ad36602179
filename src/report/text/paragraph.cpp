#include "report/text/paragraph.h"

#include <algorithm>

#include "report/text/shorten.h"
#include "text/escape.h"

namespace pagescope {

std::string paragraph(std::string_view text, Ink ink, const TextStyle& style) {
  const std::string words = printable(text);
  size_t start = words.find_first_not_of(' ');
  if (start == std::string::npos) return {};
  std::string lines;
  std::string line(start, ' ');
  const auto end_line = [&] { lines += paint(shorten(line, style.columns), ink, style) + '\n'; };
  for (bool first = true; start < words.size(); first = false) {
    const size_t end = std::min(words.find(' ', start), words.size());
    const std::string word = words.substr(start, end - start);
    if (!first && display_width(line) + 1 + display_width(word) > style.columns) {
      end_line();
      line = "  ";
    } else if (!first) {
      line += ' ';
    }
    line += word;
    start = end + 1;
  }
  end_line();
  return lines;
}

}  // namespace pagescope
