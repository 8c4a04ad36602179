// Comparing snapshots, with each other and with budgets.
#include "analysis/compare/diff.h"

#include <gmock/gmock.h>

#include "analysis/compare/budgets.h"
#include "analysis/compare/stable_names.h"
#include "base/error.h"
#include "query/reports.h"
#include "report/text/diff_text.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

using testing::HasSubstr;

Footprint heap_of(const std::string& type, uint32_t objects) {
  return footprint_of(capture_of({type}, {pool(48, {live(1, objects)})}), 0);
}

Footprint sampled_lines(const std::string& file, const std::vector<uint32_t>& lines) {
  Footprint footprint;
  footprint.sites_rate = 10;
  for (const uint32_t line : lines)
    footprint.sites.push_back({{{1, 48}, {file, line, "load", true}, 10}, {}});
  return footprint;
}

TEST(StableName, DropsCountersAndAddressesOnly) {
  EXPECT_EQ(stable_name("Main.var\"#3#4\"{Int64}"), "Main.var\"#*#*\"{Int64}");
  EXPECT_EQ(stable_name("var\"#f2##0\""), "var\"#f2##*\"");
  EXPECT_EQ(stable_name("#<Class:0x00007f3a1c0a8b10>"), "#<Class:0x*>");
  EXPECT_EQ(stable_name("App$$Lambda$14/0x0000000800c03000"), "App$$Lambda$*/0x*");
  for (const char* name : {"Array{Float32, 2}", "Val{0x00000001}", "App$1"})
    EXPECT_EQ(stable_name(name), name);
}

TEST(Diff, MatchesGeneratedNames) {
  const auto types = diff_of(heap_of("##12", 5), heap_of("##345", 7)).types;
  ASSERT_EQ(types->size(), 1);
  EXPECT_EQ(types->front().name, "##*");
  EXPECT_EQ(size_of(types->front().live_bytes), 96);
}

TEST(Diff, FollowsAMovedLineOnlyIfThatIsUnambiguous) {
  const Footprint before = sampled_lines("/a/app.jl", {3, 8});
  EXPECT_EQ(diff_of(before, sampled_lines("/b/app.jl", {3, 9})).sites->size(), 0);
  const auto sites = diff_of(before, sampled_lines("/b/app.jl", {4, 9})).sites;
  ASSERT_EQ(sites->size(), 4);
  EXPECT_TRUE(sites->front().estimated);
}

TEST(Diff, NeverShowsWhatOneSideLacksAsAChange) {
  Footprint before = sampled_lines("app.jl", {3});
  Footprint after;
  before.commit.ledger.emplace().parts = {{"code", 1}, {"stacks", 5}, {"other", 1}};
  after.commit.ledger.emplace().parts = {{"code", 3}, {"other", 6}};
  after.commit.ledger->unknown = {"stacks"};
  const Diff diff = diff_of(before, after);
  EXPECT_FALSE(diff.sites);
  ASSERT_EQ(diff.ledger->size(), 1);
  EXPECT_EQ(diff.ledger->front().key, "code");
  const std::string text = render_diff_text(before, after, 0, {});
  for (const char* part : {"ledger.stacks: only the first", "ledger.other:", "sites:", "Not exact"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST(Budgets, BreakOneByteOverTheLimit) {
  const Footprint heap = heap_of("Main.Order", 2);
  EXPECT_FALSE(is_broken(check_total(heap, Budgeted::waste, kPageBytes - 96)));
  EXPECT_TRUE(is_broken(check_total(heap, Budgeted::waste, kPageBytes - 97)));
  EXPECT_TRUE(is_broken(check_type(heap, Budgeted::live, "Order", 95)));
  const Footprint grown = heap_of("Main.Order", 3);
  EXPECT_FALSE(is_broken(check_growth(heap, grown, Budgeted::live, {0, 50})));
  EXPECT_EQ(check_growth(heap, grown, Budgeted::live, {0, 49}).culprits.at(0).name, "Main.Order");
}

TEST(Budgets, PassAnAbsentTypeButRefuseAnUnknownFigure) {
  const Footprint heap = heap_of("Main.Order", 2);
  const Outcome absent = check_type(heap, Budgeted::live, "Ordr", 0);
  EXPECT_FALSE(is_broken(absent));
  EXPECT_THAT(absent.note, HasSubstr("'Main.Order'"));
  EXPECT_THROW(check_total(heap, Budgeted::rss, 1), Error);
  EXPECT_THROW(check_type({}, Budgeted::live, "Order", 1), Error);
}

}  // namespace
}  // namespace pagescope::test
