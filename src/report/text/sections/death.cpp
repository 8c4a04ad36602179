#include <fmt/format.h>

#include "report/model/explanation.h"
#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"

namespace pagescope {

std::string death_section(const Report& report, const TextStyle& style) {
  if (!report.death) return {};
  std::string text = describe_death(*report.death, report.by_process.empty() ? 0 : report.dead_pid);
  if (report.by_process.empty() && report.commit.time_us < report.death->time_us)
    text += fmt::format(" This is its memory {:.1f} s before that.",
                        static_cast<double>(report.death->time_us - report.commit.time_us) / 1e6);
  return paragraph(text, Ink::yellow, style);
}

}  // namespace pagescope
