#include "analysis/pages/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/model/part_labels.h"
#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "text/units.h"

namespace pagescope {
namespace {

using format::Amount;
using format::Ledger;

constexpr size_t kBarWidth = 24;
constexpr size_t kMostFinalized = 3;

std::string bar(Bytes bytes, Bytes whole) {
  constexpr std::array kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (whole == 0) return {};
  const double share = std::min(1.0, static_cast<double>(bytes) / static_cast<double>(whole));
  const auto eighths = static_cast<size_t>(share * kBarWidth * kEighths.size());
  std::string text;
  for (size_t cell = 0; cell < eighths / kEighths.size(); ++cell) text += "█";
  return text + kEighths.at(eighths % kEighths.size());
}

std::string released_by_collection(const Ledger& ledger) {
  if (!ledger.rss_after) return {};
  const Bytes after = *ledger.rss_after;
  std::string text = "  pagescope then ran a full collection, which released ";
  text += after < ledger.rss ? format_bytes(ledger.rss - after) : "nothing";
  text += fmt::format(" (RSS {})", format_bytes(after));

  std::vector<Amount> types = ledger.finalized;
  std::stable_sort(types.begin(), types.end(),
                   [](const Amount& a, const Amount& b) { return a.value > b.value; });
  for (size_t i = 0; i < std::min(types.size(), kMostFinalized); ++i)
    text += fmt::format("{} {} {}", i ? "," : " and finalized", format_count(types[i].value),
                        types[i].key);
  if (types.size() > kMostFinalized)
    text += " and " + format_count(types.size() - kMostFinalized, "other type");
  return text + '.';
}

// The ledger is drawn up before a snapshot's trace, which is when the profiler takes the most.
std::string profilers_peak(const Ledger& ledger) {
  constexpr Bytes kWorthSaying = Bytes{8} << 20;
  const Bytes most =
      find_amount(ledger.facts, format::fact::kProfilerPeak).value_or(Amount{}).value;
  const Bytes now = find_amount(ledger.parts, format::part::kProfiler).value_or(Amount{}).value;
  if (most < now + kWorthSaying) return {};
  return fmt::format("  While it took a snapshot, this profiler held up to ~{}.",
                     format_bytes(most));
}

std::string beyond_rss(const Ledger& ledger) {
  namespace fact = format::fact;
  const auto limit = find_amount(ledger.facts, fact::kContainerLimit);
  if (!limit) return {};
  const auto size = [&](const char* key) {
    return format_bytes(find_amount(ledger.facts, key).value_or(Amount{}).value);
  };
  const bool has_kernel = find_amount(ledger.facts, fact::kContainerKernel).has_value();
  return fmt::format(
      "  Its container uses {} of a limit of {}. Beside the RSS of its processes, that counts {} "
      "of page cache{} and {} of tmpfs and shared memory.",
      size(fact::kContainerUsage), format_bytes(limit->value), size(fact::kContainerPageCache),
      has_kernel ? ", " + size(fact::kContainerKernel) + " for the kernel" : "",
      size(fact::kContainerTmpfs));
}

}  // namespace

std::string ledger_section(const Report& report, const TextStyle& style) {
  if (!report.commit.ledger) return {};
  const Ledger& ledger = *report.commit.ledger;
  std::vector<Row> rows;
  bool any_estimate = false;
  for (const Amount& amount : known_parts(ledger)) {
    if (amount.value == 0) continue;
    any_estimate |= amount.estimated;
    rows.push_back({label_of(amount.key, report.commit.heaps, report.process),
                    (amount.estimated ? "~" : "") + format_bytes(amount.value),
                    bar(amount.value, ledger.rss)});
  }
  for (const std::string& key : ledger.unknown)
    rows.push_back({label_of(key, report.commit.heaps, report.process), "unknown", ""});

  std::string text = paint("Where the memory is", Ink::bold, style);
  if (any_estimate) text += paint(" (~ marks an estimate)", Ink::faint, style);
  text += '\n' + render_table({{"", Column::Layout::name},
                               {""},
                               {"", Column::Layout::left, Ink::cyan, /*dispensable=*/true}},
                              std::move(rows), style);
  if (ledger.swapped)
    text += paragraph(fmt::format("  Another {} is in swap.", format_bytes(ledger.swapped)),
                      Ink::yellow, style);
  return text + paragraph(beyond_rss(ledger), Ink::plain, style) +
         paragraph(profilers_peak(ledger), Ink::plain, style) +
         paragraph(released_by_collection(ledger), Ink::plain, style);
}

}  // namespace pagescope
