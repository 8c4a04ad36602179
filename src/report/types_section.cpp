#include <fmt/core.h>

#include "report/sections.h"
#include "report/table.h"
#include "report/units.h"

namespace pagescope {

std::string types_section(const Report& report, const TextStyle& style) {
  if (report.types.empty()) return {};
  const bool whole = report.types.front().whole;
  std::vector<Row> rows;
  rows.reserve(report.types.size());
  for (const TypeUsage& type : report.types)
    rows.push_back({type.name, type.holders.empty() ? "" : type.holders.front().path,
                    format_count(type.live), format_bytes(type.live_bytes),
                    whole ? format_count(type.garbage) : "", format_count(type.pages),
                    format_bytes(type.pinned_bytes), format_bytes(type.reclaimable_bytes)});
  // A column with no title and no text takes no room.
  using Layout = Column::Layout;
  const std::vector<Column> columns{
      {"type", Layout::name, Ink::cyan},
      {report.coverage.without_holder ? "top holder" : "", Layout::name, Ink::plain,
       /*dispensable=*/true},
      {"live"},
      {"live size"},
      {whole ? "garbage" : "", Layout::right, Ink::plain, /*dispensable=*/true},
      {"pages", Layout::right, Ink::plain, /*dispensable=*/true},
      {"pinned", Layout::right, Ink::yellow},
      {"reclaimable"}};
  std::string title = paint("Types", Ink::bold, style);
  if (report.types.size() < report.type_count)
    title += fmt::format(" (top {} of {}; --top 0 lists all)", report.types.size(),
                         format_count(report.type_count));
  return title + '\n' + render_table(columns, std::move(rows), style) +
         paint("  pinned: its share of the waste · reclaimable: freed by packing it", Ink::faint,
               style) +
         '\n';
}

}  // namespace pagescope
