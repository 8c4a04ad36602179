#include "report/text/paragraph.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/text/shorten.h"
#include "text/escape.h"
#include "text/units.h"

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

std::string titled(const std::string& title, const std::vector<Column>& columns,
                   std::vector<Row> rows, const TextStyle& style) {
  if (rows.empty()) return {};
  return paint(title, Ink::bold, style) + '\n' + render_table(columns, std::move(rows), style);
}

std::string cut_note(size_t shown, size_t all, const TextStyle& style) {
  if (shown == all) return {};
  return paragraph(fmt::format("  top {} of {}; --top 0 lists all", shown, format_count(all)),
                   Ink::faint, style);
}

}  // namespace pagescope
