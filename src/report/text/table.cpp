#include "report/text/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/text/shorten.h"
#include "text/escape.h"

namespace pagescope {
namespace {

constexpr size_t kGap = 2;
constexpr size_t kComfortableName = 24;
constexpr size_t kShortestName = 12;

// A width of 0 leaves the column out.
std::vector<size_t> fit_widths(const std::vector<Column>& columns, const std::vector<Row>& rows,
                               size_t screen) {
  std::vector<size_t> widths(columns.size());
  for (const Row& row : rows)
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(row[i]));
  const auto excess = [&] {
    size_t total = 0;
    for (const size_t width : widths) total += width ? kGap + width : 0;
    return total > screen ? total - screen : 0;
  };
  // The widest gives way first, so that one long name does not crush its neighbours.
  const auto narrow_names = [&](size_t least) {
    for (size_t most = std::max(screen, least); most >= least; --most)
      for (size_t i = 0; i < columns.size(); ++i)
        if (columns[i].layout == Column::Layout::name && widths[i] > most)
          widths[i] -= std::min(excess(), widths[i] - most);
  };
  narrow_names(kComfortableName);
  for (size_t i = columns.size(); i-- > 0;)
    if (columns[i].dispensable && excess()) widths[i] = 0;
  narrow_names(kShortestName);
  return widths;
}

}  // namespace

std::string paint(std::string_view text, Ink ink, const TextStyle& style) {
  if (!style.colour || ink == Ink::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), text);
}

std::string render_table(const std::vector<Column>& columns, std::vector<Row> rows,
                         const TextStyle& style) {
  const bool titled = std::any_of(columns.begin(), columns.end(),
                                  [](const Column& column) { return !column.title.empty(); });
  if (titled) {
    rows.emplace(rows.begin());
    for (const Column& column : columns) rows.front().push_back(column.title);
  }
  for (Row& row : rows)
    for (std::string& cell : row) cell = printable(cell);
  const std::vector<size_t> widths = fit_widths(columns, rows, style.columns);

  std::string text;
  for (const Row& row : rows) {
    const bool is_titles = titled && &row == &rows.front();
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string cell = shorten(row[i], widths[i]);
      const size_t padding = widths[i] - display_width(cell);
      const bool right = columns[i].layout == Column::Layout::right;
      text.append(kGap + (right ? padding : 0), ' ');
      text += paint(cell, is_titles ? Ink::faint : columns[i].ink, style);
      text.append(right ? 0 : padding, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace pagescope
