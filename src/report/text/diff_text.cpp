#include "report/text/diff_text.h"

#include <fmt/core.h>

#include "analysis/compare/commit_sum.h"
#include "report/model/part_labels.h"
#include "report/text/paragraph.h"
#include "report/text/time_text.h"
#include "text/units.h"

namespace pagescope {
namespace {

const Column kName{"", Column::Layout::name, Ink::cyan};

std::string marked(bool estimated, const std::string& figure) {
  return estimated ? "~" + figure : figure;
}

std::string sign_of(const Change& change) {
  return change.after > change.before ? "+" : change.after < change.before ? "-" : "";
}

std::string signed_bytes(const Change& change) {
  return sign_of(change) + format_bytes(size_of(change));
}

Row amount_row(const std::string& label, const AmountChange& amount) {
  return {label, marked(amount.estimated, format_bytes(amount.before)),
          marked(amount.estimated, format_bytes(amount.after)),
          marked(amount.estimated, signed_bytes(amount))};
}

std::string section(const std::string& title, const std::vector<Column>& columns,
                    std::vector<Row> rows, size_t top, const TextStyle& style) {
  const std::string heading = '\n' + paragraph(title, Ink::bold, style);
  if (rows.empty()) return heading + "  no change\n";
  std::string note;
  if (top && rows.size() > top) {
    note = fmt::format("  top {} of {} changes; --top 0 lists all", top, format_count(rows.size()));
    rows.resize(top);
  }
  return heading + render_table(columns, std::move(rows), style) +
         paragraph(note, Ink::faint, style);
}

std::string usage_section(const std::string& title,
                          const std::optional<std::vector<UsageChange>>& changes, size_t top,
                          const TextStyle& style, const char* counted = "objects") {
  if (!changes) return {};
  std::vector<Row> rows;
  for (const UsageChange& change : *changes) {
    Row row{change.name};
    for (const std::string& figure :
         {sign_of(change.live) + format_count(size_of(change.live)),
          signed_bytes(change.live_bytes), signed_bytes(change.pinned_bytes),
          format_bytes(change.live_bytes.after), format_bytes(change.pinned_bytes.after)})
      row.push_back(marked(change.estimated, figure));
    rows.push_back(std::move(row));
  }
  const auto faint = [](const char* heading) {
    return Column{heading, Column::Layout::right, Ink::faint, /*dispensable=*/true};
  };
  const Column pinned{"pinned", Column::Layout::right, Ink::yellow};
  return section(title,
                 {kName, {counted}, {"live"}, pinned, faint("live after"), faint("pinned after")},
                 std::move(rows), top, style);
}

}  // namespace

std::string footprint_heading(const char* role, const Footprint& footprint,
                              const TextStyle& style) {
  std::string text =
      paragraph(fmt::format("{}: {} ({})", role, describe(footprint), footprint.commit.trigger),
                Ink::bold, style);
  if (!footprint.commit.exact)
    text +=
        paragraph("  Not exact: the collection was partial, so some dead objects count as live.",
                  Ink::yellow, style);
  return text;
}

std::string render_diff_text(const Footprint& before, const Footprint& after, size_t top,
                             const TextStyle& style) {
  const Diff diff = diff_of(before, after);
  const std::vector<Column> amounts{kName, {"before"}, {"after"}, {"change"}};
  std::string text =
      footprint_heading("Before", before, style) + footprint_heading("After", after, style);

  std::vector<Row> totals;
  totals.reserve(diff.totals.size());
  for (const AmountChange& total : diff.totals) {
    const char* note = after.has_regions && total.key == "waste" ? ", resident or not" : "";
    totals.push_back(amount_row(total.key == "rss" ? "RSS" : total.key + note, total));
  }
  if (!totals.empty()) text += section("Totals", amounts, std::move(totals), 0, style);

  if (diff.ledger) {
    const auto heaps = shared_heaps(before.commit, after.commit);
    std::vector<Row> parts;
    for (const AmountChange& part : *diff.ledger)
      parts.push_back(amount_row(label_of(part.key, heaps, after.process), part));
    text += section("By ledger part", amounts, std::move(parts), top, style);
  }
  text += usage_section("By root, with what it keeps outside the heap", diff.roots, top, style);
  text += usage_section("By type", diff.types, top, style);
  text += usage_section("By holder", diff.holders, top, style);
  text += usage_section("By site", diff.sites, top, style);
  text += usage_section("By owner, in malloc and the mappings", diff.owners, top, style, "blocks");
  if (diff.time) text += '\n' + time_diff_text(*diff.time, top, style);

  const auto any_estimate = [](const auto& rows) {
    return rows &&
           std::any_of(rows->begin(), rows->end(), [](const auto& row) { return row.estimated; });
  };
  if (any_estimate(diff.ledger) || any_estimate(diff.sites) || any_estimate(diff.owners))
    text += '\n' + paragraph("~ marks an estimate.", Ink::faint, style);
  if (!diff.not_comparable.empty()) text += '\n' + paragraph("Not comparable", Ink::bold, style);
  for (const auto& [what, why] : diff.not_comparable)
    text += paragraph(fmt::format("  {}: {}", what, why), Ink::yellow, style);
  return text;
}

}  // namespace pagescope
