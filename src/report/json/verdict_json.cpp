#include "report/json/verdict_json.h"

#include "analysis/pages/ledger.h"
#include "report/json/native_json.h"
#include "report/model/explanation.h"

namespace pagescope {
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

void write_culprit(Writer& json, const TypeUsage& type) {
  field(json, "type", type.name);
  if (!type.holders.empty()) field(json, "holder", type.holders.front().path);
  if (type.sites.empty()) return;
  const Site& site = type.sites.front();
  json.Key("site");
  json.StartObject();
  field(json, "file", site.file);
  field(json, "line", uint64_t{site.line});
  field(json, "function", site.function);
  json.EndObject();
}

void write_finding(Writer& json, const Finding& finding, const Report& report) {
  const Explanation words = explain(finding, report);
  field(json, "cause", name_of(finding.cause));
  if (finding.cause != Cause::unknown || finding.bytes) field(json, "bytes", finding.bytes);
  if (finding.estimated) field(json, "estimated", true);
  field(json, "summary", words.summary);
  if (finding.type) write_culprit(json, *finding.type);
  if (finding.owner) write_owner_members(json, *finding.owner);
  if (finding.finalized && !finding.owner) field(json, "type", finding.finalized->key);
  if (!words.advice.empty()) field(json, "advice", words.advice);
  if (finding.saving) field(json, "reclaimable_bytes", *finding.saving);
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
