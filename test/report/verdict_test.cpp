#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <rapidjson/document.h>

#include <map>

#include "query/reports.h"
#include "report/json/json.h"
#include "report/model/report.h"
#include "report/text/peak_hint.h"
#include "report/text/shorten.h"
#include "report/text/text.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Mebibytes = std::map<std::string, uint64_t>;

constexpr uint64_t kMiB = 1 << 20;

// With 200 MiB of files, as a runtime has at its start.
format::Commit commit_of(Mebibytes parts, const Mebibytes& facts = {},
                         const char* trigger = "exit") {
  parts.emplace("files", 200);
  format::Ledger ledger;
  for (const auto& [key, size] : parts) {
    ledger.parts.push_back({key, size * kMiB, key == "malloc_free"});
    ledger.rss += size * kMiB;
  }
  for (const auto& [key, size] : facts) ledger.facts.push_back({key, size * kMiB, true});
  return {2, trigger, true, 0, ledger.rss, ledger, {}};
}

// In each snapshot Main.Sparse pins 78 MiB, and Main.Big has 100 MiB alive.
Capture capture_with(const std::vector<format::Commit>& commits) {
  std::vector<TestPage> pages(5000, pool(48, {live(1, 1)}));
  pages.push_back(region(PAGESCOPE_PAGE_LARGE, 100 * kMiB, {live(2, 1, 100 * kMiB)}));
  CaptureBuilder builder;
  uint32_t number = 0;
  for (const format::Commit& commit : commits) {
    ++number;
    builder.pages(number, pages).names(number, {{1, "Main.Sparse"}, {2, "Main.Big"}});
    builder.chunk(format::ChunkKind::commit, number, format::encode(commit));
  }
  return builder.end().open();
}

Report report_of(const std::vector<format::Commit>& commits) {
  return make_report(capture_with(commits), commits.size() - 1);
}

std::string cause_of(const format::Commit& commit) { return name_of(judge(commit, {}, {}).cause); }

rapidjson::Document json_of(const Report& report) {
  rapidjson::Document document;
  document.Parse(render_json(report).c_str());
  return document;
}

TEST(Verdict, EachPartLeadsToItsCause) {
  const std::map<std::string, std::string> causes{
      {"waste", "fragmentation"}, {"live", "live"},        {"large", "live"},
      {"garbage", "garbage"},     {"stacks", "stacks"},    {"code", "code"},
      {"malloc_free", "malloc"},  {"other", "native"},     {"malloc_used", "native"},
      {"files", "healthy"},       {"profiler", "healthy"}, {"free_pages", "healthy"}};
  for (const auto& [part, cause] : causes) EXPECT_EQ(cause_of(commit_of({{part, 300}})), cause);
  EXPECT_EQ(cause_of(commit_of({{"malloc_used", 300}}, {{"finalizer_bytes", 280}})), "finalizers");
}

TEST(Verdict, RubysAdviceFollowsTheForecast) {
  Report report = report_of({commit_of({{"waste", 300}})});
  report.process.runtime = "ruby";
  EXPECT_THAT(render_json(report), HasSubstr("--compaction"));
  report.commit.compaction = format::Compaction{100, 20, kMiB, 0, {}};
  EXPECT_THAT(render_json(report), HasSubstr("Call GC.compact"));
  EXPECT_THAT(render_text(report, {}), HasSubstr("would free 80 of 100 pages"));
  EXPECT_EQ(json_of(report)["compaction"]["freed_bytes"].GetUint64(), 80 * kMiB);
  report.commit.compaction = format::Compaction{100, 101, kMiB, 99, {{"Order", "SEEN", 500, 99}}};
  EXPECT_THAT(render_json(report), HasSubstr("cannot move Order in SEEN"));
  EXPECT_THAT(render_text(report, {}), ContainsRegex("Order +SEEN +500 +99"));
  EXPECT_EQ(json_of(report)["compaction"]["freed_pages"].GetUint64(), 0U);
}

TEST(Verdict, RubysArenasAreBlamedOnlyIfThereAreMany) {
  for (const uint64_t arenas : {2, 16}) {
    format::Commit commit = commit_of({{"malloc_free", 300}});
    commit.ledger->facts.push_back({"malloc_arenas", arenas});
    Report report = report_of({commit});
    report.process.runtime = "ruby";
    EXPECT_EQ(render_json(report).find("MALLOC_ARENA_MAX") != std::string::npos, arenas == 16);
  }
}

TEST(Verdict, SmallCausesAreHealthyButSeveralAddUp) {
  EXPECT_EQ(cause_of(commit_of({{"live", 63}, {"files", 10}})), "healthy");
  EXPECT_EQ(cause_of(commit_of({{"live", 64}, {"files", 10}})), "live");
  EXPECT_EQ(cause_of(commit_of({{"live", 100}, {"files", 400}})), "healthy");
  EXPECT_EQ(cause_of(commit_of({{"live", 100}, {"profiler", 400}})), "live");
  const Verdict mixed = judge(commit_of({{"live", 100}, {"stacks", 90}, {"files", 400}}), {}, {});
  EXPECT_EQ(mixed.cause, Cause::live);
  ASSERT_EQ(mixed.next.size(), 1U);
  EXPECT_EQ(mixed.next[0].cause, Cause::stacks);
}

TEST(Verdict, HealthyGivesNoAdvice) {
  EXPECT_FALSE(json_of(report_of({commit_of({})}))["verdict"].HasMember("advice"));
}

TEST(Verdict, HealthyStatesTheRuleThatItWasJudgedBy) {
  EXPECT_THAT(render_text(report_of({commit_of({})}), {}), HasSubstr("counts from 64 MiB and 10%"));
  EXPECT_EQ(cause_of(commit_of({{"waste", 63}, {"files", 0}})), "healthy");
  EXPECT_EQ(cause_of(commit_of({{"waste", 64}, {"files", 0}})), "fragmentation");
}

TEST(Verdict, HealthyPeakIsPointedToIfFarMoreWasAlive) {
  const auto hint = [](uint64_t then, uint64_t now) {
    const Capture capture =
        capture_with({commit_of({{"live", then}}, {}, "peak"), commit_of({{"live", now}})});
    return peak_hint(make_report(capture, 1), {});
  };
  EXPECT_THAT(hint(21, 5), HasSubstr("21 MiB was live, against 5.0 MiB here (--snapshot peak)"));
  EXPECT_EQ(hint(50, 30), "");
  EXPECT_EQ(hint(6, 1), "");
  EXPECT_EQ(hint(500, 5), "");  // the report itself has that peak
}

TEST(Verdict, NamesTheTypeHolderAndSiteThatAnswerForTheCause) {
  TypeUsage type;
  type.name = "String";
  type.live_bytes = 300 * kMiB;
  type.pinned_bytes = 200 * kMiB;
  type.holders = {{{1, 299 * kMiB, 0}, "DENSE", "DENSE[]"}, {{1, kMiB, 200 * kMiB}, "C", "C[]"}};
  type.sites = {{{1, 299 * kMiB, 0}, {"a.jl", 1, "pack"}},
                {{1, 1, 200 * kMiB}, {"a.jl", 2, "scan", true}}};
  Report report;
  report.verdict = judge(commit_of({{"live", 300}, {"waste", 301}}), {}, {type});
  const std::string text = render_text(report, {});
  EXPECT_THAT(text, HasSubstr("held by       C[]\n  allocated at  a.jl:2 in scan\n"));
  EXPECT_THAT(text, ContainsRegex("Live data: 300 MiB.*Held by DENSE"));
}

TEST(Verdict, PredictsWhatPackingWouldFree) {
  const Report report = report_of({commit_of({{"waste", 78}})});
  EXPECT_THAT(render_text(report, {}),
              HasSubstr("Fragmentation: 5,000 Main.Sparse (234 KiB) keep 78 MiB of pages in use."));
  EXPECT_EQ(report.verdict.saving, (5000 - 15) * kPageBytes);
}

TEST(Verdict, AdvisesATrimOnlyIfItWouldReturnMemory) {
  const auto text_with = [](uint64_t trimmable) {
    return render_text(
        report_of({commit_of({{"malloc_free", 360}}, {{"malloc_trimmable", trimmable}})}), {});
  };
  EXPECT_THAT(text_with(350), ContainsRegex("malloc_trim.*free about 350 MiB.*~360 MiB"));
  EXPECT_THAT(text_with(3), Not(HasSubstr("malloc_trim")));
}

TEST(Verdict, UnmeasuredPartsAreNeitherZeroNorBlamedOnNativeCode) {
  format::Commit commit = commit_of({{"other", 300}, {"malloc_free", 0}, {"novel", 5}});
  commit.ledger->unknown = {"malloc_free"};
  const Report report = report_of({commit});
  EXPECT_EQ(report.verdict.cause, Cause::unknown);
  EXPECT_THAT(render_text(report, {}), ContainsRegex("novel +5.0 MiB.*not returned +unknown"));
  EXPECT_FALSE(json_of(report)["ledger"]["parts"].HasMember("malloc_free"));
}

TEST(Verdict, WithoutALedgerOnlyThePagesSpeak) {
  format::Commit commit = commit_of({});
  commit.ledger.reset();
  EXPECT_EQ(cause_of(commit), "unknown");
  EXPECT_EQ(report_of({commit}).verdict.cause, Cause::live);
}

TEST(Verdict, SaysWhatTheForcedCollectionReleased) {
  format::Commit commit = commit_of({{"malloc_used", 300}}, {{"finalizer_bytes", 300}});
  commit.ledger->rss_after = 210 * kMiB;
  commit.ledger->finalized = {{"IOStream", 2}, {"Main.Handle", 300}};
  const Report report = report_of({commit});
  EXPECT_THAT(
      render_text(report, {120}),
      HasSubstr("released 290 MiB (RSS 210 MiB) and finalized 300 Main.Handle, 2 IOStream"));
  EXPECT_STREQ(json_of(report)["verdict"]["type"].GetString(), "Main.Handle");
}

TEST(Peak, LeadsWhenTheEndIsOnlyItsGarbage) {
  const Report report =
      report_of({commit_of({{"live", 400}}, {}, "peak"), commit_of({{"garbage", 500}})});
  const std::string text = render_text(report, {});
  EXPECT_THAT(text, ContainsRegex("--snapshot peak.\nLive data: 400 MiB.*Main.Big"));
  EXPECT_THAT(text + render_json(report), Not(HasSubstr("GC.gc")));
  EXPECT_STREQ(json_of(report)["peak"]["verdict"]["cause"].GetString(), "live");
}

TEST(Peak, SaysSoIfRssWentWellBeyondIt) {
  const auto text_with = [](uint64_t highest) {
    return render_text(report_of({commit_of({{"live", 400}}, {{"highest_rss", 600}}, "peak"),
                                  commit_of({}, {{"highest_rss", highest}})}),
                       {200});
  };
  EXPECT_THAT(text_with(700), HasSubstr("Near the peak"));
  EXPECT_THAT(text_with(900), ContainsRegex("Before the peak.*on its way to 900 MiB"));
}

TEST(Peak, IsTheLastOneAndOnlyShownIfWellAboveTheEnd) {
  const auto peak = [](uint64_t size) { return commit_of({{"live", size}}, {}, "peak"); };
  EXPECT_EQ(report_of({peak(300), peak(400), commit_of({})}).peak.value().snapshot_index, 1U);
  EXPECT_FALSE(report_of({peak(400), commit_of({{"live", 350}})}).peak);
  EXPECT_FALSE(report_of({peak(400), peak(100)}).peak);
  EXPECT_FALSE(report_of({commit_of({{"files", 900}}, {}, "peak"), commit_of({})}).peak);
}

RC_GTEST_PROP(Verdict, AnyLedgerFitsTheWidthAndItsPartsAddUp, ()) {
  Mebibytes parts;
  for (const char* key : {"live", "waste", "garbage", "malloc_free", "stacks", "code", "other"})
    parts[key] = *rc::gen::inRange<uint64_t>(0, 1000);
  Report report;
  report.commit = commit_of(parts);
  report.verdict = judge(report.commit, {}, {});

  const auto columns = *rc::gen::inRange<size_t>(60, 120);
  std::istringstream text(render_text(report, {columns}));
  for (std::string line; std::getline(text, line);) RC_ASSERT(display_width(line) <= columns);
  const rapidjson::Document json = json_of(report);
  uint64_t total = 0;
  for (const auto& part : json["ledger"]["parts"].GetObject()) total += part.value.GetUint64();
  RC_ASSERT(total == json["ledger"]["rss"].GetUint64());
}

}  // namespace
}  // namespace pagescope::test
