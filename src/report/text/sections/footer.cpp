#include <fmt/core.h>

#include "report/model/advice.h"
#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "text/units.h"

namespace pagescope {
namespace {

std::string unnamed_share(const Coverage& coverage) {
  if (!coverage.without_holder) return {};
  if (!coverage.all.pinned_bytes)
    return fmt::format(
        "Not reached from any variable or thread: {} of live bytes (see --by holder).",
        format_share(coverage.without_holder->live_bytes, coverage.all.live_bytes));
  return fmt::format(
      "Not reached from any variable or thread: {} of live and {} of pinned bytes (see --by "
      "holder).",
      format_share(coverage.without_holder->live_bytes, coverage.all.live_bytes),
      format_share(coverage.without_holder->pinned_bytes, coverage.all.pinned_bytes));
}

std::string occupancy_in_brief(const Report& report) {
  if (all_move(report.heaps)) return {};
  uint64_t in_use = 0;
  uint64_t sparse = 0;
  for (const SizeClass& size_class : report.size_classes) {
    for (const uint64_t pages : size_class.occupancy) in_use += pages;
    sparse += size_class.occupancy.front();
  }
  if (in_use == 0) return {};
  return fmt::format("Of {} in use, {} {} at most a tenth full (see --by size).",
                     format_count(in_use, "page"), format_count(sparse),
                     sparse == 1 ? "is" : "are");
}

std::string how_to_add_sites(const Report& report) {
  const std::string command = command_for_sites(report.process);
  if (report.coverage.has_sites || command.empty()) return {};
  return "To see which lines allocate, run: " + command;
}

}  // namespace

std::string footer_section(const Report& report, const TextStyle& style) {
  return paragraph(occupancy_in_brief(report), Ink::plain, style) +
         paragraph(unnamed_share(report.coverage), Ink::plain, style) +
         paragraph(how_to_add_sites(report), Ink::plain, style);
}

}  // namespace pagescope
