#include <fmt/core.h>

#include "analysis/ledger.h"
#include "report/escape.h"
#include "report/sections.h"
#include "report/shorten.h"
#include "report/table.h"
#include "report/units.h"

namespace pagescope {

std::string heading_section(const Report& report, const TextStyle& style) {
  const format::Commit& commit = report.commit;
  std::string line = report.process.runtime;
  if (!report.process.version.empty()) line += " " + report.process.version;
  if (report.process.pid) line += fmt::format(" · pid {}", report.process.pid);
  line += commit.trigger == "api"    ? " · on request"
          : commit.trigger == "peak" ? " · near the peak"
                                     : " · at " + commit.trigger;
  if (report.snapshot_count > 1)
    line +=
        fmt::format(" · snapshot {} (0 to {})", report.snapshot_index, report.snapshot_count - 1);
  if (const auto rss = rss_of(commit)) line += " · RSS " + format_bytes(*rss);

  std::string text = paint(shorten(printable(line), style.columns), Ink::bold, style) + '\n';
  if (!commit.exact)
    text += paint("Not exact: old objects that have died may count as live.", Ink::yellow, style) +
            '\n';
  return text;
}

}  // namespace pagescope
