#include <fmt/core.h>

#include "report/text/sections/sections.h"
#include "report/text/table.h"
#include "text/units.h"

namespace pagescope {

std::string totals_section(const Report& report, const TextStyle& style) {
  std::vector<Row> rows;
  const auto add_row = [&](const char* label, const PageTotals& totals) {
    rows.push_back({label, format_count(totals.count), format_bytes(totals.bytes),
                    format_bytes(totals.live_bytes), format_bytes(totals.garbage_bytes),
                    format_bytes(totals.empty_bytes)});
  };
  add_row("pages", report.pages);
  if (report.large.count) add_row("big objects, array data", report.large);
  if (report.free.count) add_row("free pages", report.free);

  const std::string title = fmt::format("Waste in partly used pages: {} ({} of all pages)",
                                        format_bytes(report.pages.waste_bytes),
                                        format_share(report.pages.waste_bytes, report.pages.bytes));
  const std::vector<Column> columns{
      {"", Column::Layout::name}, {"count"}, {"size"}, {"live"}, {"garbage"}, {"empty"}};
  return paint(title, Ink::bold, style) + '\n' + render_table(columns, std::move(rows), style);
}

}  // namespace pagescope
