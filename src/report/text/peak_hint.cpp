#include "report/text/peak_hint.h"

#include <fmt/core.h>

#include "analysis/pages/ledger.h"
#include "report/text/paragraph.h"
#include "text/units.h"

namespace pagescope {
namespace {

constexpr Bytes kLeastFall = Bytes{8} << 20;

Bytes live_in(const format::Ledger& ledger) {
  Bytes live = 0;
  for (const char* key : {format::part::kLive, format::part::kLarge})
    if (const auto amount = find_amount(ledger.parts, key)) live += amount->value;
  return live;
}

}  // namespace

std::string peak_hint(const Report& report, const TextStyle& style) {
  if (report.peak || !report.peak_commit || !report.commit.ledger) return {};
  const format::Commit& peak = *report.peak_commit;
  if (!peak.ledger) return {};
  const Bytes then = live_in(*peak.ledger);
  const Bytes now = live_in(*report.commit.ledger);
  if (then / 2 < now || then - now < kLeastFall) return {};
  return paragraph(fmt::format("Near the peak, {}{} was live, against {} here (--snapshot peak)",
                               peak.exact ? "" : "up to ", format_bytes(then), format_bytes(now)),
                   Ink::plain, style);
}

}  // namespace pagescope
