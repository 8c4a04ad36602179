#include "report/text/text.h"

#include <algorithm>

#include "report/model/report.h"
#include "report/text/sections/sections.h"
#include "report/text/time_text.h"

namespace pagescope {
namespace {

constexpr size_t kScreenLines = 40;
constexpr size_t kFewestTypes = 3;

std::string join_sections(const Report& report, const TextStyle& style) {
  const bool brief = style.one_screen;
  const bool moves = all_move(report.heaps);
  const bool has_only_malloc = report.native && !report.pages.count && !report.large.count;
  const bool has_pages =
      report.snapshot_count && trigger_of(report.commit) != format::Trigger::outside;
  std::string text;
  for (const auto section :
       {death_section, heading_section, late_ledger_section, verdict_section, compaction_section,
        peak_section, processes_section, ledger_section, timeline_section, samples_section,
        heaps_section, regions_section, humongous_section,
        moves || has_only_malloc || (brief && report.commit.ledger) ? nullptr : totals_section,
        moves || has_only_malloc || brief ? nullptr : occupancy_section,
        has_only_malloc ? owners_section : types_section, footer_section}) {
    const std::string lines = section ? section(report, style) : "";
    if (!text.empty() && !lines.empty()) text += '\n';
    text += lines;
    if (section == samples_section && !has_pages) break;
  }
  return text;
}

}  // namespace

std::string render_text(const Report& report, const TextStyle& style) {
  if (report.has_only_time && report.time)
    return heading_section(report, style) + '\n' + time_tables(*report.time, style);
  std::string text = join_sections(report, style);
  const auto lines = static_cast<size_t>(std::count(text.begin(), text.end(), '\n'));
  const size_t types = report.types.size();
  if (!style.one_screen || lines <= kScreenLines || types <= kFewestTypes) return text;
  Report shorter = report;
  shorter.types.resize(types - std::min(lines - kScreenLines, types - kFewestTypes));
  return join_sections(shorter, style);
}

}  // namespace pagescope
