#include "report/text/budgets_text.h"

#include <fmt/core.h>

#include <array>

#include "report/model/part_labels.h"
#include "report/text/paragraph.h"
#include "text/units.h"

namespace pagescope {
namespace {

std::string summary_of(const Outcome& outcome) {
  std::string line = fmt::format("{} {}: {}", is_broken(outcome) ? "FAIL" : "ok  ", outcome.subject,
                                 format_bytes(outcome.used));
  if (outcome.baseline) line += " on a baseline of " + format_bytes(*outcome.baseline);
  line +=
      is_broken(outcome) ? ", " + format_bytes(outcome.used - outcome.limit) + " over" : ", within";
  return line + " the budget of " + format_bytes(outcome.limit);
}

std::string line_of(const Culprit& culprit, const Outcome& outcome) {
  constexpr std::array kKinds{"part", "type", "holder", "owner"};
  return fmt::format("     top {}: {} ({}{}{})", kKinds.at(static_cast<size_t>(culprit.kind)),
                     culprit.kind == Culprit::Kind::part
                         ? label_of(culprit.name, outcome.heaps, outcome.process)
                         : culprit.name,
                     culprit.estimated ? "an estimated " : "", outcome.baseline ? "+" : "",
                     format_bytes(culprit.bytes));
}

}  // namespace

std::string render_budgets(const std::vector<Outcome>& outcomes, const TextStyle& style) {
  std::string text;
  size_t broken = 0;
  for (const Outcome& outcome : outcomes) {
    text += paragraph(summary_of(outcome), is_broken(outcome) ? Ink::yellow : Ink::plain, style);
    if (!outcome.note.empty()) text += paragraph("     note: " + outcome.note, Ink::plain, style);
    if (!is_broken(outcome)) continue;
    ++broken;
    for (const Culprit& culprit : outcome.culprits)
      text += paragraph(line_of(culprit, outcome), Ink::plain, style);
  }
  const std::string count =
      fmt::format("{} of {} broken.", broken, format_count(outcomes.size(), "budget"));
  return text + paragraph(count, Ink::bold, style);
}

}  // namespace pagescope
