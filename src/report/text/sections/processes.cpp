#include <fmt/core.h>

#include <algorithm>

#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "report/text/table.h"
#include "text/units.h"

namespace pagescope {
namespace {

constexpr size_t kProcessesOnOneScreen = 5;

Row cells_of(const ProcessRow& row) {
  std::string cause = name_of(row.cause);
  if (row.peak_cause) cause += fmt::format(" (peak: {})", name_of(*row.peak_cause));
  return {row.process.pid ? std::to_string(row.process.pid) : "",
          row.process.host,
          row.file.substr(row.file.rfind('/') + 1),
          row.rss ? format_bytes(*row.rss) : "unknown",
          format_bytes(row.live_bytes),
          format_bytes(row.waste_bytes),
          cause};
}

std::string notes_on(const std::vector<ProcessRow>& all, size_t shown) {
  size_t sick = 0;
  size_t peaked = 0;
  for (const ProcessRow& row : all) {
    sick += row.cause_bytes > 0;
    peaked += row.peak_cause.has_value();
  }
  std::string text = " ";
  if (sick)
    text += fmt::format(" {} of the {} processes {} a problem.", sick, all.size(),
                        sick == 1 ? "has" : "have");
  if (peaked) text += fmt::format(" {} had a much higher peak (--snapshot peak).", peaked);
  if (shown < all.size()) text += " --top 0 lists all.";
  return text + " Summed RSS counts shared memory once per process.";
}

}  // namespace

std::string processes_section(const Report& report, const TextStyle& style) {
  const std::vector<ProcessRow>& all = report.by_process;
  if (all.empty()) return {};
  const size_t most = style.one_screen ? kProcessesOnOneScreen : report.top;
  const size_t shown = most ? std::min(most, all.size()) : all.size();
  std::vector<Row> rows(shown);
  for (size_t index = 0; index < shown; ++index) rows[index] = cells_of(all[index]);
  using Layout = Column::Layout;
  const std::vector<Column> columns{{"pid"},
                                    {"host", Layout::name, Ink::plain, /*dispensable=*/true},
                                    {"file", Layout::name, Ink::cyan},
                                    {"RSS"},
                                    {"live"},
                                    {"waste", Layout::right, Ink::yellow},
                                    {"cause", Layout::left}};
  return paint("Processes, worst first", Ink::bold, style) + '\n' +
         render_table(columns, std::move(rows), style) +
         paragraph(notes_on(all, shown), Ink::faint, style);
}

}  // namespace pagescope
