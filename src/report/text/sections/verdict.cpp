#include <fmt/core.h>

#include "analysis/pages/ledger.h"
#include "report/model/explanation.h"
#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "text/units.h"

namespace pagescope {
namespace {

// With its share, unless that is nearly all.
std::string with_share(std::string label, Bytes part, Bytes whole, bool is_estimated) {
  if (part < whole - whole / 10)
    label += fmt::format(" ({}{} of those bytes)", is_estimated ? "about " : "",
                         format_share(part, whole));
  return label;
}

std::string with_share(std::string label, const Usage& usage, const Finding& finding,
                       bool sampled) {
  const Bytes part = blame_of(usage, finding.cause);
  Bytes whole = sampled ? 0 : blame_of(*finding.type, finding.cause);
  // Samples are set against each other: against the exact figure, their noise would read as a
  // share.
  for (const SiteUsage& site : finding.type->sites)
    whole += sampled ? blame_of(site, finding.cause) : 0;
  return with_share(std::move(label), part, whole, sampled);
}

std::vector<Row> origin_of(const OwnerUsage& owner) {
  std::vector<Row> rows;
  if (owner.main_holder() && owner.kind != format::owner_kind::kDead)
    rows.push_back({"held by", with_share(owner.holders.front().path, owner.holders.front().bytes,
                                          owner.blocks.resident, true)});
  Bytes sampled = 0;
  for (const NativeLine& line : owner.sites) sampled += line.bytes;
  if (!owner.sites.empty())
    rows.push_back({"allocated at", with_share(describe(owner.sites.front()),
                                               owner.sites.front().bytes, sampled, true)});
  return rows;
}

std::string origin_of(const Finding& finding, const TextStyle& style) {
  std::vector<Row> rows = finding.owner ? origin_of(*finding.owner) : std::vector<Row>();
  if (finding.type && !finding.type->holders.empty()) {
    const HolderUsage& holder = finding.type->holders.front();
    rows.push_back({"held by", with_share(holder.path, holder, finding, false)});
  }
  if (finding.type && !finding.type->sites.empty()) {
    const SiteUsage& site = finding.type->sites.front();
    rows.push_back({"allocated at", with_share(describe(site), site, finding, site.rate > 1)});
  }
  if (rows.empty()) return {};
  return render_table({{"", Column::Layout::left}, {"", Column::Layout::name, Ink::cyan}},
                      std::move(rows), style);
}

std::string in_full(const Verdict& verdict, const Report& report, const TextStyle& style) {
  const Explanation words = explain(verdict, report);
  return paragraph(words.summary, Ink::bold, style) + origin_of(verdict, style) +
         paragraph("  " + words.advice, Ink::plain, style) +
         paragraph("  " + words.gain, Ink::plain, style);
}

std::string in_brief(const Finding& finding, const Report& report, const TextStyle& style) {
  std::string text = explain(finding, report).summary;
  if (finding.type && !finding.type->holders.empty())
    text += fmt::format(" Held by {}.", finding.type->holders.front().path);
  return paragraph("  " + text, Ink::plain, style);
}

std::string next_causes(const Report& report, const TextStyle& style) {
  if (report.verdict.next.empty()) return {};
  std::string text = paint("Also", Ink::bold, style) + '\n';
  for (const Finding& finding : report.verdict.next) text += in_brief(finding, report, style);
  return text;
}

std::string peak_title(const Peak& peak, const TextStyle& style) {
  constexpr double kMicroseconds = 1e6;
  std::string title = fmt::format("Near the peak, {:.1f} s in",
                                  static_cast<double>(peak.commit.time_us) / kMicroseconds);
  if (const auto rss = rss_of(peak.commit)) title += ", RSS was " + format_bytes(*rss);
  title += peak.commit.exact ? " (" : " (not exact; ";
  return paragraph(title + "see it with --snapshot peak)", Ink::plain, style);
}

}  // namespace

std::string verdict_section(const Report& report, const TextStyle& style) {
  // Sparse pages further down would otherwise seem to contradict it. The rule is in verdict.cpp.
  if (report.verdict.cause == Cause::healthy)
    return in_full(report.verdict, report, style) +
           paragraph("  To count, causes need 64 MiB and 10% of RSS each, and 25% together.",
                     Ink::faint, style);
  if (!peak_leads(report))
    return in_full(report.verdict, report, style) + next_causes(report, style);
  return peak_title(*report.peak, style) + in_full(report.peak->verdict, report, style) + '\n' +
         paragraph("By the time of this snapshot it had died, and shows below as garbage.",
                   Ink::plain, style) +
         next_causes(report, style);
}

std::string peak_section(const Report& report, const TextStyle& style) {
  if (!report.peak || peak_leads(report)) return {};
  return peak_title(*report.peak, style) + in_brief(report.peak->verdict, report, style);
}

}  // namespace pagescope
