#include <gmock/gmock.h>

#include "query/reports.h"
#include "report/json/json.h"
#include "report/model/report.h"
#include "report/text/text.h"
#include "report/text/views.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

using format::ChunkKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr uint64_t kMiB = 1 << 20;
constexpr uint64_t kSecond = 1'000'000;

struct Moment {
  uint64_t live_mib = 0;
  uint64_t pinned_mib = 0;
  bool exact = true;
  std::string trigger = "gc";
};

format::Ledger ledger_of(const std::vector<format::Amount>& parts) {
  format::Ledger ledger;
  ledger.parts = parts;
  for (const format::Amount& part : parts) ledger.rss += part.value;
  return ledger;
}

// A snapshot each second, of one type.
CaptureBuilder history(const std::vector<Moment>& moments) {
  CaptureBuilder builder;
  uint32_t number = 0;
  for (const auto& [live_mib, pinned_mib, exact, trigger] : moments) {
    TestPage page = pool(kMiB, {});
    page.header = {0, (live_mib + pinned_mib + !live_mib) * kMiB, PAGESCOPE_PAGE_POOL, kMiB, 0};
    if (live_mib) page.runs.push_back(live(1, live_mib));
    if (pinned_mib || !live_mib) page.runs.push_back(empty(pinned_mib + !live_mib));
    const auto ledger = ledger_of({{"live", live_mib * kMiB}, {"waste", pinned_mib * kMiB}});
    ++number;
    builder.pages(number, {page}).names(number, {{1, "Record"}});
    builder.chunk(
        ChunkKind::commit, number,
        format::encode(format::Commit{2, trigger, exact, number * kSecond, {}, ledger, {}}));
  }
  return builder;
}

std::vector<Growth> growing(const std::vector<Moment>& moments) {
  return timeline_of(history(moments).end().open()).growing;
}

Report report_of(const Capture& capture) {
  Report report = make_report(capture, capture.choose());
  add_timeline(report, capture);
  return report;
}

std::string early_ledger(uint64_t time_us, const std::vector<format::Amount>& parts) {
  return format::encode(format::EarlyLedger{"rss", time_us, ledger_of(parts)});
}

TEST(Timeline, TellsALeakFromGrowingFragmentation) {
  const auto leak = growing({{10}, {20}, {30}});
  ASSERT_EQ(leak.size(), 1);
  EXPECT_TRUE(leak[0].leak && leak[0].exact);
  EXPECT_EQ(leak[0].first.live_bytes, 10 * kMiB);
  EXPECT_EQ(leak[0].last.live_bytes, 30 * kMiB);
  const auto sparse = growing({{5, 10}, {5, 20}, {5, 30}});
  ASSERT_EQ(sparse.size(), 1);
  EXPECT_FALSE(sparse[0].leak);
  EXPECT_EQ(sparse[0].last.pinned_bytes, 30 * kMiB);
}

TEST(Timeline, OtherShapesAreNotGrowth) {
  EXPECT_TRUE(growing({{10}, {10}, {90}}).empty());
  EXPECT_TRUE(growing({{10}, {50}, {90}, {90}, {90}, {90}}).empty());
  EXPECT_TRUE(growing({{10}, {50}, {20}, {60}, {70}}).empty());
  EXPECT_TRUE(growing({{1}, {2}, {3}}).empty());
  EXPECT_TRUE(growing({{200}, {205}, {210}}).empty());
}

TEST(Timeline, FindsALeakThatStartsLateOrIsDroppedAtExit) {
  EXPECT_EQ(growing({{0}, {0}, {0}, {0}, {20}, {40}, {160, 0, true, "exit"}}).size(), 1);
  EXPECT_EQ(growing({{10}, {20}, {30}, {1, 0, true, "exit"}}).size(), 1);
}

TEST(Timeline, PrefersExactSnapshots) {
  std::vector<Moment> moments(80, {500, 0, false});
  for (uint64_t i = 3; i < moments.size(); i += 10) moments[i] = {i};
  const auto found = growing(moments);
  ASSERT_EQ(found.size(), 1);
  EXPECT_TRUE(found[0].exact);
  EXPECT_EQ(found[0].last.index, 73);
}

TEST(Timeline, NeedsThreeSnapshotsAlongTheWayOrCollections) {
  auto builder = history({{1}, {1}, {1, 0, true, "peak"}, {1, 0, true, "exit"}});
  EXPECT_FALSE(has_timeline(builder.open()));
  builder.chunk(ChunkKind::collections, 0,
                format::encode(format::Collections{{{1, 1, true, 1, 1}}}));
  EXPECT_TRUE(has_timeline(builder.open()));
  EXPECT_TRUE(has_timeline(history({{1}, {1}, {1}}).open()));
}

TEST(Timeline, RendersCurvesPausesAndGrowth) {
  const format::Collections batch{{{kSecond, 2000, true, {}, 0}, {kSecond, 5000, false, {}, 0}}};
  const Report report = report_of(history({{10}, {25, 0, false}, {45}})
                                      .chunk(ChunkKind::collections, 0, format::encode(batch))
                                      .open());
  const std::string text = render_text(report, {});
  EXPECT_THAT(text, HasSubstr("▂▅█"));
  EXPECT_THAT(text, HasSubstr("2 collections (1 full) paused it for 7.0 ms in all, and 5.0 ms"));
  EXPECT_THAT(text, testing::ContainsRegex("leak: Record, .*from partial collections"));
  EXPECT_THAT(render_view(report, "time", {}), testing::ContainsRegex("1 +2.0 s +gc +no +25"));
  EXPECT_THAT(render_json(report), HasSubstr(R"("longest_pause_us": 5000)"));
  EXPECT_THAT(render_json(report), HasSubstr(R"("cause": "leak")"));
}

TEST(Events, TheLatestNoticesAndDamageAreWarnings) {
  auto builder = history({{1}});
  for (const char* text : {"a", "b", "c", "d", "e"})
    builder.chunk(ChunkKind::notice, 0, format::encode(format::Notice{0, text}));
  builder.chunk(ChunkKind::collections, 0, "\xff").end();
  EXPECT_THAT(report_of(builder.open()).warnings,
              ElementsAre("c", "d", "e", HasSubstr("2 earlier notices"),
                          HasSubstr("some collections are left out")));
}

TEST(Events, ALedgerIsShownOnlyIfNoSnapshotFollowedIt) {
  auto builder = history({{1}});
  builder.chunk(ChunkKind::early_ledger, 0, early_ledger(1, {{"heap", 900 * kMiB}}));
  EXPECT_FALSE(report_of(builder.open()).late_ledger);
  builder.chunk(ChunkKind::early_ledger, 0, early_ledger(2 * kSecond, {{"heap", 700 * kMiB}}));
  EXPECT_THAT(render_text(report_of(builder.open()), {}),
              HasSubstr("After the last snapshot, RSS was 700 MiB"));
}

TEST(Events, ALedgerAloneIsJudgedAsFarAsItGoes) {
  const auto report_on = [](const char* part) {
    const std::string ledger = early_ledger(1, {{part, 900 * kMiB}, {"files", 100 * kMiB}});
    return make_ledger_report(CaptureBuilder().chunk(ChunkKind::early_ledger, 0, ledger).open());
  };
  EXPECT_EQ(report_on("malloc_free").value().verdict.cause, Cause::malloc);
  const Report heap = report_on("heap").value();
  EXPECT_EQ(heap.verdict.cause, Cause::unknown);
  EXPECT_THAT(render_text(heap, {}), HasSubstr("Heap: it takes 900 MiB"));
  EXPECT_THAT(render_json(heap), Not(HasSubstr("\"pages\"")));
  EXPECT_FALSE(make_ledger_report(CaptureBuilder().open()));
}

}  // namespace
}  // namespace pagescope::test
