#include <fmt/format.h>

#include <set>

#include "analysis/pages/ledger.h"
#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "report/text/shorten.h"
#include "report/text/table.h"
#include "text/escape.h"
#include "text/units.h"

namespace pagescope {
namespace {

std::string runtime_of(const format::Process& process) {
  return process.version.empty() ? process.runtime : process.runtime + " " + process.version;
}

std::string subject_of(const Report& report) {
  if (report.by_process.empty()) return runtime_of(report.process);
  std::set<std::string> runtimes;
  for (const ProcessRow& row : report.by_process) runtimes.insert(runtime_of(row.process));
  return fmt::format("{} · {} processes", fmt::join(runtimes, ", "),
                     format_count(report.by_process.size()));
}

}  // namespace

std::string heading_section(const Report& report, const TextStyle& style) {
  const format::Commit& commit = report.commit;
  const bool merged = !report.by_process.empty();
  std::string line = subject_of(report);
  if (report.process.pid) line += fmt::format(" · pid {}", report.process.pid);
  if (report.time_processes > 1) line += fmt::format(" · {} processes", report.time_processes);
  if (!commit.trigger.empty())
    line += trigger_of(commit) == format::Trigger::api       ? " · on request"
            : trigger_of(commit) == format::Trigger::outside ? " · read from outside"
            : trigger_of(commit) == format::Trigger::peak    ? " · near the peak"
                                                             : " · at " + commit.trigger;
  if (!merged && report.snapshot_count > 1)
    line +=
        fmt::format(" · snapshot {} (0 to {})", report.snapshot_index, report.snapshot_count - 1);
  if (const auto rss = rss_of(commit))
    line += (merged ? " · summed RSS " : " · RSS ") + format_bytes(*rss);
  if (merged && commit.ledger && commit.ledger->pss)
    line += fmt::format(" · {}{} in all (PSS)", report.is_pss_estimated ? "about " : "",
                        format_bytes(*commit.ledger->pss));

  std::string text = paint(shorten(printable(line), style.columns), Ink::bold, style) + '\n';
  if (!commit.exact)
    text += paint("Not exact: the collection was partial, so some dead objects count as live.",
                  Ink::yellow, style) +
            '\n';
  for (const std::string& note : report.partial) text += paragraph(note, Ink::yellow, style);
  return text;
}

}  // namespace pagescope
