#include "analysis/pages/compaction.h"

#include <fmt/core.h>

#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "report/text/table.h"
#include "text/units.h"

namespace pagescope {

std::string compaction_section(const Report& report, const TextStyle& style) {
  constexpr size_t kBlockersOnOneScreen = 3;
  if (!report.commit.compaction) return {};
  const format::Compaction& forecast = *report.commit.compaction;
  std::string text = paragraph(
      fmt::format("Compaction would free {} of {} ({}).", format_count(freed_pages(forecast)),
                  format_count(forecast.pages_before, "page"), format_bytes(freed_bytes(forecast))),
      Ink::bold, style);
  if (!forecast.blocked_pages) return text;
  text += paragraph(
      fmt::format("  Objects that cannot move are on {} of the other {}.",
                  format_count(forecast.blocked_pages), format_count(forecast.pages_after)),
      Ink::plain, style);

  const size_t most = style.one_screen ? kBlockersOnOneScreen : report.top;
  std::vector<Row> rows;
  for (const format::Blocker& blocker : forecast.blockers) {
    if (most && rows.size() == most) break;
    rows.push_back(
        {blocker.type, blocker.holder, format_count(blocker.objects), format_count(blocker.pages)});
  }
  if (rows.empty()) return text;
  using Layout = Column::Layout;
  return text + render_table({{"cannot move", Layout::name, Ink::cyan},
                              {"held by", Layout::name},
                              {"objects"},
                              {"pages", Layout::right, Ink::yellow}},
                             std::move(rows), style);
}

}  // namespace pagescope
