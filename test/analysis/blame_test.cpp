// Holders, sites and predictions, from the capture's bytes to the report.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "base/error.h"
#include "query/reports.h"
#include "report/json/json.h"
#include "report/text/text.h"
#include "report/text/views.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

Capture attributed(std::vector<TestPage> pages, const std::vector<format::Holders>& holders,
                   const std::vector<format::Sites>& sites = {}) {
  return CaptureBuilder()
      .snapshot({"Main.Order", "String", "Shop.Item", "Main.Item"}, std::move(pages), holders,
                sites)
      .open();
}

// Ten pages of two orders. The cache has one on each page, and both on the first four.
Capture shop(const std::vector<format::Sites>& sites = {}) {
  const format::Holders names{{{"Main.CACHE", "Main.CACHE.keys[]"},
                               {"Main.CACHE", "Main.CACHE.vals[]"},
                               {"Main.CACHE2", "Main.CACHE2"}},
                              {}};
  format::Holders entries;
  for (uint64_t page = 0; page < 10; ++page) {
    entries.held.push_back({address_of(page), 1, 0, 1, 0});
    if (page < 9) entries.held.push_back({address_of(page), 1, page < 4 ? 1U : 2U, 1, 0});
  }
  return attributed(std::vector(10, pool(48, {live(1, 2)})), {names, entries}, sites);
}

// `load` calls itself twice, then `push!`. The second stack never enters the user's code.
format::Sites sampled_at(uint64_t rate) {
  const auto weight = static_cast<double>(rate);
  return {
      rate,
      {{"push!", "array.jl", 5, false},
       {"load", "/src/app.jl", 8, true},
       {"load", "/src/app.jl", 9, true}},
      {{{0, 1, 2, 2}}, {{0}}},
      {{address_of(0), 1, 0, 2 * weight, 96 * weight}, {address_of(1), 1, 1, weight, 48 * weight}},
      {{0, 1, 0, 100 * weight, 4800 * weight}, {0, 2, 1, 10 * weight, 160 * weight}}};
}

std::string view(const Capture& capture, const char* by, const Focus& focus = {}, size_t top = 0) {
  return render_view(make_report(capture, 0, top, focus), by, {});
}

RC_GTEST_PROP(Holders, AddUpToTheirTypeWhateverTheEntriesClaim, ()) {
  const auto below = [](uint32_t limit) {
    return *rc::gen::resize(100, rc::gen::inRange(0U, limit));
  };
  std::vector<TestPage> pages;
  pages.reserve(7);
  for (int i = 0; i < 5; ++i)
    pages.push_back(
        pool(48, {live(1, 1 + below(9)), garbage(2, 1), live(2 + below(2), 1 + below(9))}));
  pages.push_back(region(PAGESCOPE_PAGE_LARGE, kPageBytes, {live(1, 1, kPageBytes)}));
  pages.push_back(region(PAGESCOPE_PAGE_DATA, kPageBytes, {live(2, 1, kPageBytes)}));
  format::Holders holders{{{"A", "A"}, {"A", "A.x"}, {"B", "B"}, {"B", "B"}}, {}};
  for (uint32_t i = below(40); i > 0; --i)
    holders.held.push_back({address_of(below(8)), 1 + below(3), below(4), below(7), below(20000)});

  const std::vector<TypeUsage> plain = usage_by_type(attributed(pages, {}).load(0));
  const std::vector<TypeUsage> traced = usage_by_type(attributed(pages, {holders}).load(0));
  RC_ASSERT(plain.size() == traced.size());
  for (size_t i = 0; i < plain.size(); ++i) {
    Usage sum;
    for (const HolderUsage& holder : traced[i].holders) {
      sum.live += holder.live;
      sum.live_bytes += holder.live_bytes;
      sum.pinned_bytes += holder.pinned_bytes;
    }
    RC_ASSERT(sum.live == plain[i].live);
    RC_ASSERT(sum.live_bytes == plain[i].live_bytes);
    RC_ASSERT(sum.pinned_bytes == plain[i].pinned_bytes);
    RC_ASSERT(traced[i].reclaimable_bytes == plain[i].reclaimable_bytes);
  }
}

TEST(Holders, ArrayDataAddsBytesAndNoCount) {
  const Capture capture =
      attributed({pool(32, {live(1, 1)}), region(PAGESCOPE_PAGE_DATA, 5000, {live(1, 1, 5000)})},
                 {{{{"A", "A"}}, {{address_of(0), 1, 0, 1, 0}, {address_of(1), 1, 0, 1, 5000}}}});
  const std::vector<RootUsage> roots = usage_by_root(capture.load(0));
  ASSERT_EQ(roots.size(), 1U);
  EXPECT_EQ(roots[0].live, 1U);
  EXPECT_EQ(roots[0].live_bytes, 5032U);
}

TEST(Holders, OnlyPagesThatOneHolderFillsAreReclaimable) {
  const std::vector<RootUsage> roots = usage_by_root(shop().load(0));
  ASSERT_EQ(roots.size(), 3U);
  EXPECT_EQ(roots[0].reclaimable_bytes, 3 * kPageBytes);
  EXPECT_EQ(roots[0].paths[0].reclaimable_bytes, 0U);
  EXPECT_EQ(roots[1].reclaimable_bytes, 0U);
  EXPECT_FALSE(roots[2].named);
}

TEST(Holders, ReportShowsTheTopOneAndTheUnnamedShare) {
  const Report report = make_report(shop(), 0);
  EXPECT_THAT(render_text(report, {}), ContainsRegex(R"(Main.Order +Main.CACHE.keys\[\] +20 )"));
  EXPECT_THAT(render_json(report), HasSubstr(R"("share": 0.05)"));
  EXPECT_THAT(render_json(make_report(attributed({pool(48, {live(1, 1)})}, {}), 0)),
              Not(HasSubstr(R"("holders")")));
}

TEST(Sites, BelongToTheInnermostFrameOfTheUsersCode) {
  const std::vector<SiteUsage> sites = usage_by_type(shop({sampled_at(1)}).load(0))[0].sites;
  ASSERT_EQ(sites.size(), 2U);
  EXPECT_EQ(describe(sites[0]), "app.jl:8 in load");
  EXPECT_EQ(sites[0].pinned_bytes, kPageBytes - 96);
  EXPECT_EQ(describe(sites[1]), "(library code) array.jl:5 in push!");
}

TEST(Sites, ScaledFiguresAreLabelled) {
  for (const char* by : {"site", "function", "allocated"}) {
    EXPECT_THAT(view(shop({sampled_at(5)}), by), ContainsRegex("~[0-9]"));
    EXPECT_THAT(view(shop({sampled_at(1)}), by), Not(HasSubstr("~")));
    EXPECT_THAT(view(shop(), by), HasSubstr("pagescope run --sites"));
  }
}

TEST(Sites, RecursionCountsOnce) {
  const std::vector<FunctionUsage> functions = usage_by_function(shop({sampled_at(1)}).load(0));
  ASSERT_EQ(functions.size(), 2U);
  EXPECT_EQ(functions[0].function, "load");
  EXPECT_EQ(functions[0].allocated_bytes, 4800U);
  EXPECT_EQ(functions[0].own_allocated_bytes, 0U);
  EXPECT_EQ(functions[0].callers.at(0).allocated_bytes, 4800U);
  EXPECT_EQ(functions[1].own_allocated_bytes, 4960U);
  EXPECT_EQ(functions[1].live_bytes, 144U);
}

TEST(Attribution, DanglingIndicesAndImpossibleFiguresAreDamage) {
  std::vector<format::Sites> broken(5, sampled_at(1));
  broken[0].rate = 0;
  broken[1].stacks[0].frames[0] = 3;
  broken[2].survivors[0].stack = 2;
  broken[3].survivors[0].bytes = NAN;
  broken[4].allocated[0].count = -1;
  for (const format::Sites& sites : broken) EXPECT_THROW(shop({sites}).load(0), Damaged);
  EXPECT_THROW(attributed({}, {{{}, {{address_of(0), 1, 0, 1, 0}}}}).load(0), Damaged);
}

TEST(FixTogether, NamesTypesThatShareTheirPages) {
  const auto fix_for = [](const TestPage& page) {
    std::vector<TestPage> pages(200, page);
    pages.push_back(pool(48, {live(1, 1), live(4, 1)}));
    return make_report(attributed(pages, {}), 0).fix_together;
  };
  const FixTogether fix =
      fix_for(pool(48, {live(1, 3), live(2, 2), live(3, 1)})).value_or(FixTogether{});
  EXPECT_THAT(fix.types, ElementsAre("Main.Order", "String", "Shop.Item"));
  EXPECT_EQ(fix.reclaimable_bytes, 196 * kPageBytes);  // 1,200 survivors fill 4 pages
  EXPECT_EQ(fix.separately_bytes, 0U);
  EXPECT_FALSE(fix_for(pool(48, {live(1, 3)})));
}

TEST(DrillDown, ShortNamesWorkAndOthersGetSuggestions) {
  const Snapshot snapshot = shop().load(0);
  EXPECT_EQ(find_type(snapshot, "Order"), find_type(snapshot, "Main.Order"));
  EXPECT_EQ(find_holder(snapshot, "CACHE.keys"), "Main.CACHE.keys");
  EXPECT_THAT([&] { find_type(snapshot, "oder"); },
              ThrowsMessage<Error>(HasSubstr("mean 'Main.Order'?")));
  EXPECT_THAT([&] { find_type(snapshot, "Item"); },
              ThrowsMessage<Error>(HasSubstr("'Main.Item' or 'Shop.Item'")));
  EXPECT_THAT([&] { find_holder(snapshot, "Main.CACH"); },
              ThrowsMessage<Error>(HasSubstr("mean 'Main.CACHE'?")));
}

TEST(DrillDown, HolderCoversWholeStepsOfAPath) {
  EXPECT_EQ(make_report(shop(), 0, 0, {"", "Main.CACHE"}).types.at(0).live, 14U);
  EXPECT_EQ(make_report(shop(), 0, 0, {"", "Main.CACHE.vals"}).types.at(0).live, 4U);
  EXPECT_THROW(view(shop({sampled_at(1)}), "site", {"", "Main.CACHE"}), Error);
}

TEST(DrillDown, PathsAreRankedAcrossRootsAndACutListSaysSo) {
  const std::string text = view(shop(), "holder", {"Order", ""}, 2);
  EXPECT_THAT(text, ContainsRegex("keys[^\n]*\n  Main.CACHE2[^\n]*\n  top 2 of 4;"));
}

TEST(DrillDown, PeakIsTheLastTakenForItOrElseTheHighest) {
  const auto peak_of = [](const std::vector<std::pair<std::string, uint64_t>>& snapshots) {
    CaptureBuilder builder;
    for (const auto& [trigger, rss] : snapshots)
      builder.chunk(format::ChunkKind::commit, 1,
                    format::encode(format::Commit{0, trigger, true, 0, rss, std::nullopt, {}}));
    return builder.open().choose_peak();
  };
  EXPECT_EQ(peak_of({{"peak", 5}, {"peak", 4}, {"exit", 9}}), 1U);
  EXPECT_EQ(peak_of({{"gc", 5}, {"gc", 7}, {"exit", 2}}), 1U);
}

}  // namespace
}  // namespace pagescope::test
