#include <fmt/format.h>

#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "text/units.h"

namespace pagescope {
namespace {

// The owners of malloc's blocks are found by looking for words that may be pointers.
const char* mark_of(const Retained& row) {
  if (!row.is_exact) return "≤ ";
  return row.native_bytes > row.retained_bytes / 100 ? "~" : "";
}

void add_rows(std::vector<Row>& rows, const Retained& row, size_t depth, bool& has_bound) {
  has_bound |= !row.is_exact;
  const std::string label = row.label.substr(row.label.rfind(", ", 0) == 0 ? 2 : 0);
  rows.push_back(
      {mark_of(row) + format_bytes(row.retained_bytes),
       row.shared_bytes ? format_bytes(row.shared_bytes) : "-",
       std::string(2 * depth, ' ') + label +
           (row.members > 1 ? fmt::format(" ({} alike)", format_count(row.members)) : ""),
       format_count(row.objects), row.type});
  for (const Retained& child : row.children) add_rows(rows, child, depth + 1, has_bound);
}

std::string shared_table(const Retention& retention, const TextStyle& style) {
  constexpr Bytes kWorthARow = 256U << 10;
  std::vector<Row> rows;
  for (const SharedMemory& shared : retention.shared)
    if (shared.bytes >= kWorthARow)
      rows.push_back({(shared.estimated ? "~" : "") + format_bytes(shared.bytes),
                      fmt::format("{}{}", fmt::join(shared.roots, " + "),
                                  shared.has_more_roots ? " + others" : "")});
  if (rows.empty()) return {};
  return '\n' + titled("Shared: freed only once all its roots let go",
                       {{"size"}, {"roots", Column::Layout::name, Ink::cyan}}, std::move(rows),
                       style);
}

}  // namespace

std::string retained_view(const Report& report, const TextStyle& style) {
  if (!report.retention)
    return paragraph(
        report.coverage.without_holder
            ? "This snapshot has no retained sizes. Use --by holder, or record it again."
            : "This snapshot has no holders. Record it again without --no-holders, or with "
              "PAGESCOPE_HOLDERS=1.",
        Ink::plain, style);
  std::vector<Row> rows;
  bool has_bound = false;
  for (const Retained& root : report.retention->roots) add_rows(rows, root, 0, has_bound);
  return titled("Retained: what would be freed if the holder let go",
                {{"retained"},
                 {"shared", Column::Layout::right, Ink::yellow},
                 {"holder", Column::Layout::name, Ink::cyan},
                 {"objects", Column::Layout::right, Ink::plain, /*dispensable=*/true},
                 {"mostly", Column::Layout::name, Ink::plain, /*dispensable=*/true}},
                std::move(rows), style) +
         cut_note(report.retention->roots.size(), report.retained_count, style) +
         paragraph(
             has_bound ? "  ≤ marks a bound: something else may lead to the same objects." : "",
             Ink::faint, style) +
         shared_table(*report.retention, style);
}

}  // namespace pagescope
