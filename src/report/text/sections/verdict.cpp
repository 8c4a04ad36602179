#include <fmt/core.h>

#include "analysis/pages/ledger.h"
#include "report/model/explanation.h"
#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "report/text/shorten.h"
#include "text/units.h"

namespace pagescope {
namespace {

constexpr size_t kMostSharers = 3;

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

std::string name_of(const Suspect& suspect) {
  return suspect.members ? fmt::format("{} ({} alike)", suspect.path, format_count(suspect.members))
                         : suspect.path;
}

std::string holder_in_full(const Finding& finding, const std::string& holder) {
  if (!finding.suspects.empty() && holder == finding.suspects.front().path) {
    const Suspect& suspect = finding.suspects.front();
    return with_share(name_of(suspect), suspect.bytes, finding.bytes, false);
  }
  if (finding.owner)
    return with_share(holder, finding.owner->holders.front().bytes, finding.owner->blocks.resident,
                      true);
  return with_share(holder, finding.type->holders.front(), finding, false);
}

std::string site_in_full(const Finding& finding) {
  if (const NativeLine* line = native_line_of(finding)) {
    Bytes sampled = 0;
    for (const NativeLine& each : finding.owner->sites) sampled += each.bytes;
    return with_share(describe(*line), line->bytes, sampled, true);
  }
  std::string site = describe(*finding.site);
  if (!finding.suspects.empty() || !finding.type || finding.type->sites.empty()) return site;
  const SiteUsage& most = finding.type->sites.front();
  return site == describe(most) ? with_share(site, most, finding, most.rate > 1) : site;
}

std::string origin_of(const Finding& finding, const TextStyle& style) {
  std::vector<Row> rows;
  const bool is_dead = finding.owner && finding.owner->kind == format::owner_kind::kDead;
  if (const auto holder = is_dead ? std::nullopt : holder_of(finding))
    rows.push_back({"held by", holder_in_full(finding, *holder)});
  if (!finding.suspects.empty())
    for (const std::string& root : finding.suspects.front().shared_with)
      if (rows.size() <= kMostSharers) rows.push_back({"and by", root});
  if (finding.site)
    rows.push_back({finding.cause == Cause::stacks ? "at" : "allocated at", site_in_full(finding)});
  if (rows.empty()) return {};
  return render_table({{"", Column::Layout::left}, {"", Column::Layout::name, Ink::cyan}},
                      std::move(rows), style);
}

std::string note_on_sharing(const Finding& finding) {
  if (finding.suspects.empty() || !finding.suspects.front().shared_bytes) return {};
  return fmt::format("  Other roots reach {} of this too, and must let go of it as well.",
                     format_bytes(finding.suspects.front().shared_bytes));
}

std::string in_full(const Verdict& verdict, const Report& report, const TextStyle& style) {
  const Explanation words = explain(verdict, report);
  return paragraph(words.summary, Ink::bold, style) + origin_of(verdict, style) +
         paragraph("  " + words.evidence, Ink::plain, style) +
         paragraph("  " + words.advice, Ink::plain, style) +
         paragraph("  " + words.gain, Ink::plain, style) +
         paragraph(note_on_sharing(verdict), Ink::plain, style);
}

std::string in_brief(const Finding& finding, const Report& report, const TextStyle& style) {
  const Explanation words = explain(finding, report);
  std::string text = words.summary;
  if (const auto holder = finding.type ? holder_of(finding) : std::nullopt)
    text += fmt::format(" Held by {}.", *holder);
  if (finding.site && finding.site->is_user_code) text += " From " + describe(*finding.site) + '.';
  const std::optional<Match>& first = report.verdict.match;
  if (finding.match && !(first && first->fix == finding.match->fix && finding.suspects.empty()))
    text += fmt::format(" {} {} {}", words.evidence, words.advice, words.gain);
  return paragraph("  " + text, Ink::plain, style);
}

std::string other_suspects(const Finding& finding, const TextStyle& style) {
  std::string text;
  for (size_t i = 1; i < finding.suspects.size(); ++i) {
    const Suspect& suspect = finding.suspects[i];
    text += paragraph(
        fmt::format("  {} holds {}, mostly {}{}.{}", name_of(suspect), format_bytes(suspect.bytes),
                    brief(suspect.type), suspect.site ? " from " + describe(*suspect.site) : "",
                    suspect.match ? ' ' + suspect.match->evidence + ' ' + suspect.match->fix : ""),
        Ink::plain, style);
  }
  return text;
}

std::string next_causes(const Report& report, const TextStyle& style) {
  std::string text =
      other_suspects(peak_leads(report) ? report.peak->verdict : report.verdict, style);
  for (const Finding& finding : report.verdict.next) text += in_brief(finding, report, style);
  return text.empty() ? text : paint("Also", Ink::bold, style) + '\n' + text;
}

std::string peak_title(const Report& report, const TextStyle& style) {
  const Peak& peak = *report.peak;
  constexpr double kMicroseconds = 1e6;
  const std::optional<Bytes> highest = rss_beyond(peak.commit, report.commit);
  std::string title = fmt::format("{} the peak, {:.1f} s in", highest ? "Before" : "Near",
                                  static_cast<double>(peak.commit.time_us) / kMicroseconds);
  if (const auto rss = rss_of(peak.commit)) title += ", RSS was " + format_bytes(*rss);
  if (highest) title += ", on its way to " + format_bytes(*highest);
  title += peak.commit.exact ? " (" : " (not exact; ";
  return paragraph(title + "see it with --snapshot peak)", Ink::plain, style);
}

}  // namespace

std::string verdict_section(const Report& report, const TextStyle& style) {
  // Without the thresholds, sparse pages further down would seem to contradict "healthy". They are
  // those of analysis/verdict/thresholds.h.
  if (report.verdict.cause == Cause::healthy)
    return in_full(report.verdict, report, style) +
           paragraph(
               "  Nothing is large enough to blame. A cause counts from 64 MiB and 10% of RSS, and "
               "all causes together from 25%.",
               Ink::faint, style);
  if (!peak_leads(report))
    return in_full(report.verdict, report, style) + next_causes(report, style);
  return peak_title(report, style) + in_full(report.peak->verdict, report, style) + '\n' +
         paragraph("That data had died by the time of this snapshot, so it shows below as garbage.",
                   Ink::plain, style) +
         next_causes(report, style);
}

std::string peak_section(const Report& report, const TextStyle& style) {
  if (!report.peak || peak_leads(report)) return {};
  return peak_title(report, style) + in_brief(report.peak->verdict, report, style);
}

}  // namespace pagescope
