#include <fmt/core.h>

#include <algorithm>

#include "report/text/sections/sections.h"
#include "report/text/table.h"
#include "text/units.h"

namespace pagescope {

std::string types_section(const Report& report, const TextStyle& style) {
  if (report.types.empty()) return {};
  const bool whole = report.types.front().whole;
  // If the collector moves survivors itself, there is nothing to pack, and garbage is what takes
  // room.
  const bool moving = all_move(report.heaps);
  const bool pins = !moving || report.pages.waste_bytes;
  // A few untouched kernel pages at the end of an array are not worth a column.
  const bool absent = std::any_of(report.types.begin(), report.types.end(), is_largely_absent);
  std::vector<Row> rows;
  rows.reserve(report.types.size());
  for (const TypeUsage& type : report.types)
    rows.push_back(
        {type.name, type.holders.empty() ? "" : type.holders.front().path, format_count(type.live),
         format_bytes(type.live_bytes), absent ? format_bytes(resident_bytes_of(type)) : "",
         whole ? format_count(type.garbage) : "",
         whole && moving ? format_bytes(type.garbage_bytes) : "",
         moving ? "" : format_count(type.pages), pins ? format_bytes(type.pinned_bytes) : "",
         moving ? "" : format_bytes(type.reclaimable_bytes)});
  // A column with no title and no text takes no room.
  using Layout = Column::Layout;
  const std::vector<Column> columns{
      {"type", Layout::name, Ink::cyan},
      {report.coverage.without_holder ? "top holder" : "", Layout::name, Ink::plain,
       /*dispensable=*/true},
      {"live"},
      {"live size"},
      {absent ? "resident" : ""},
      {whole ? "garbage" : "", Layout::right, Ink::plain, /*dispensable=*/true},
      {whole && moving ? "garbage size" : ""},
      {moving ? "" : "pages", Layout::right, Ink::plain, /*dispensable=*/true},
      {pins ? "pinned" : "", Layout::right, Ink::yellow},
      {moving ? "" : "reclaimable"}};
  std::string title = paint("Types", Ink::bold, style);
  if (report.types.size() < report.type_count)
    title += fmt::format(" (top {} of {}; --top 0 lists all)", report.types.size(),
                         format_count(report.type_count));
  const char* key = moving ? "  pinned: the unused end of each region that holds a humongous object"
                           : "  pinned: the free space in pages that this type keeps in use\n  "
                             "reclaimable: what packing its objects together would free";
  return title + '\n' + render_table(columns, std::move(rows), style) +
         (pins ? paint(key, Ink::faint, style) + '\n' : "");
}

}  // namespace pagescope
