#include "report/text/sections/sections.h"
#include "report/text/table.h"
#include "text/units.h"

namespace pagescope {

std::string heaps_section(const Report& report, const TextStyle& style) {
  // In a merged report, the table of processes already sets them apart.
  if (report.commit.heaps.size() < 2) return {};
  std::vector<Row> rows;
  rows.reserve(report.heaps.size());
  for (const auto& [traits, pages] : report.heaps)
    rows.push_back({traits.name, format_count(pages.count, noun_of(traits)),
                    format_bytes(pages.bytes), format_bytes(pages.live_bytes),
                    format_bytes(pages.garbage_bytes), format_bytes(pages.waste_bytes)});
  using Layout = Column::Layout;
  return paint("Heaps", Ink::bold, style) + '\n' +
         render_table({{"", Layout::name, Ink::cyan},
                       {""},
                       {"size"},
                       {"live"},
                       {"garbage"},
                       {"waste", Layout::right, Ink::yellow}},
                      std::move(rows), style);
}

}  // namespace pagescope
