#include "report/json/verdict_json.h"

#include "analysis/pages/ledger.h"
#include "report/json/native_json.h"
#include "report/model/advice.h"
#include "report/model/explanation.h"

namespace pagescope {

void write(Writer& json, const Site& site) {
  object(json, [&] {
    field(json, "file", site.file);
    field(json, "line", uint64_t{site.line});
    field(json, "function", site.function);
    if (!site.package.empty()) field(json, "package", site.package);
  });
}

namespace {

using format::Amount;

void write_amounts(Writer& json, const char* key, const std::vector<Amount>& amounts) {
  json.Key(key);
  json.StartObject();
  for (const Amount& amount : amounts) {
    write(json, amount.key);
    write(json, amount.value);
  }
  json.EndObject();
}

void write_ledger(Writer& json, const format::Commit& commit, bool is_pss_estimated = false) {
  if (!commit.ledger) return;
  const format::Ledger& ledger = *commit.ledger;
  const std::vector<Amount> parts = known_parts(ledger);
  std::vector<std::string> estimated;
  for (const auto* amounts : {&parts, &ledger.facts})
    for (const Amount& amount : *amounts)
      if (amount.estimated) estimated.push_back(amount.key);
  if (is_pss_estimated) estimated.emplace_back("pss");

  json.Key("ledger");
  json.StartObject();
  field(json, "rss", ledger.rss);
  if (ledger.pss) field(json, "pss", *ledger.pss);
  write_amounts(json, "parts", parts);
  list(json, "estimated", estimated);
  list(json, "unknown", ledger.unknown);
  write_amounts(json, "facts", ledger.facts);
  field(json, "swapped", ledger.swapped);
  if (ledger.rss_after) {
    field(json, "rss_after", *ledger.rss_after);
    write_amounts(json, "finalized", ledger.finalized);
  }
  json.EndObject();
}

void write_match(Writer& json, const std::optional<Match>& match) {
  if (!match) return;
  field(json, "pattern", match->pattern);
  field(json, "evidence", match->evidence);
}

void write_sharing(Writer& json, const Suspect& suspect) {
  if (suspect.members) field(json, "holder_count", uint64_t{suspect.members});
  if (suspect.shared_bytes) field(json, "shared_bytes", suspect.shared_bytes);
  if (!suspect.shared_with.empty()) list(json, "shared_with", suspect.shared_with);
}

void write_suspect(Writer& json, const Suspect& suspect) {
  field(json, "holder", suspect.path);
  write_sharing(json, suspect);
  field(json, "bytes", suspect.bytes);
  field(json, "type", suspect.type);
  if (suspect.site) field(json, "site", *suspect.site);
  write_match(json, suspect.match);
  field(json, "advice", advice_on(suspect));
  field(json, "reclaimable_bytes", suspect.saving());
}

void write_finding(Writer& json, const Finding& finding, const Report& report) {
  const Explanation words = explain(finding, report);
  field(json, "cause", name_of(finding.cause));
  if (finding.cause != Cause::unknown || finding.bytes) field(json, "bytes", finding.bytes);
  if (finding.estimated) field(json, "estimated", true);
  field(json, "summary", words.summary);
  if (finding.type) field(json, "type", finding.type->name);
  if (finding.owner) write_owner_members(json, *finding.owner);
  if (const auto holder = holder_of(finding)) field(json, "holder", *holder);
  if (!finding.suspects.empty()) write_sharing(json, finding.suspects.front());
  if (const NativeLine* line = native_line_of(finding))
    field(json, "site", *line);
  else if (finding.site)
    field(json, "site", *finding.site);
  write_match(json, finding.match);
  if (finding.finalized && !finding.owner) field(json, "type", finding.finalized->key);
  if (!words.advice.empty()) field(json, "advice", words.advice);
  if (finding.saving) field(json, "reclaimable_bytes", *finding.saving);
  if (finding.saving) field(json, "reclaimable_from", finding.saves_heap ? "heap" : "rss");
  if (finding.suspects.empty()) return;
  json.Key("suspects");
  json.StartArray();
  for (const Suspect& suspect : finding.suspects)
    object(json, [&] { write_suspect(json, suspect); });
  json.EndArray();
}

void write_verdict(Writer& json, const Verdict& verdict, const Report& report) {
  json.Key("verdict");
  json.StartObject();
  write_finding(json, verdict, report);
  json.Key("next");
  json.StartArray();
  for (const Finding& finding : verdict.next) {
    json.StartObject();
    write_finding(json, finding, report);
    json.EndObject();
  }
  json.EndArray();
  json.EndObject();
}

void write_ending(Writer& json, const Report& report) {
  const auto& ending = report.death ? report.death : report.failure;
  if (!ending) return;
  json.Key("ending");
  object(json, [&] {
    field(json, "kind", ending->kind);
    field(json, "time_us", ending->time_us);
    if (!ending->reason.empty()) field(json, "reason", ending->reason);
    if (ending->limit) field(json, "limit", *ending->limit);
    if (report.dead_pid) field(json, "pid", report.dead_pid);
  });
}

}  // namespace

void write_verdict_members(Writer& json, const Report& report) {
  write_ending(json, report);
  write_verdict(json, report.verdict, report);
  write_ledger(json, report.commit, report.is_pss_estimated);
  if (!report.peak) return;
  const Peak& peak = *report.peak;
  json.Key("peak");
  json.StartObject();
  field(json, "index", peak.snapshot_index);
  field(json, "exact", peak.commit.exact);
  field(json, "time_us", peak.commit.time_us);
  if (const auto rss = rss_of(peak.commit)) field(json, "rss", *rss);
  field(json, "leads", peak_leads(report));
  write_verdict(json, peak.verdict, report);
  write_ledger(json, peak.commit);
  json.EndObject();
}

}  // namespace pagescope
