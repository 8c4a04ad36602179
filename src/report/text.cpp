#include "report/report.h"
#include "report/sections.h"

namespace pagescope {

std::string render_text(const Report& report, const TextStyle& style) {
  std::string text;
  for (const auto section : {heading_section, totals_section, occupancy_section, types_section}) {
    const std::string lines = section(report, style);
    if (!text.empty() && !lines.empty()) text += '\n';
    text += lines;
  }
  return text;
}

}  // namespace pagescope
