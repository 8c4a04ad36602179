#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "analysis/blame/types.h"
#include "analysis/pages/occupancy.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

Snapshot snapshot_of(std::vector<TestPage> pages) {
  return capture_of({"A", "B", "C"}, std::move(pages)).load(0);
}

std::map<std::string, TypeUsage> by_name(const Snapshot& snapshot) {
  std::map<std::string, TypeUsage> types;
  for (const TypeUsage& type : usage_by_type(snapshot)) types[type.name] = type;
  return types;
}

TEST(Analysis, WasteIsSharedAmongLiveObjectsAndRanksTheTypes) {
  const Snapshot snapshot =
      snapshot_of({pool(32, {live(1, 1), garbage(3, 10), live(2, 3)}), pool(32, {garbage(1, 2)})});
  const Bytes waste = kPageBytes - 4 * 32;
  EXPECT_EQ(total_of(snapshot, PageGroup::pages).waste_bytes, waste);
  const std::vector<TypeUsage> types = usage_by_type(snapshot);
  ASSERT_EQ(types.size(), 3U);
  EXPECT_EQ(types[0].name, "B");
  EXPECT_EQ(types[0].pinned_bytes, waste / 4 * 3);
  EXPECT_EQ(types[1].pinned_bytes, waste / 4);
  EXPECT_EQ(types[1].pages, 1U);
  EXPECT_EQ(types[2].garbage_bytes, 320U);
}

TEST(Analysis, OnlyPagesThatATypeHasToItselfAreReclaimable) {
  const TestPage sparse = pool(32, {live(1, 200), garbage(2, 5)});  // of 511 slots
  const TestPage shared = pool(32, {live(1, 1), live(2, 1)});
  auto types = by_name(snapshot_of(
      {sparse, sparse, sparse, sparse, sparse, shared, shared, pool(64, {live(1, 1)})}));
  EXPECT_EQ(types["A"].reclaimable_bytes, 3 * kPageBytes);
  EXPECT_EQ(types["B"].reclaimable_bytes, 0U);
}

TEST(Analysis, BigObjectsAndDataStayOutOfThePageTotals) {
  const Snapshot snapshot = snapshot_of({region(PAGESCOPE_PAGE_LARGE, 5064, {live(1, 1, 5000)}),
                                         region(PAGESCOPE_PAGE_DATA, 800, {live(1, 1, 800)}),
                                         region(PAGESCOPE_PAGE_DATA, 70, {garbage(1, 1, 70)}),
                                         region(PAGESCOPE_PAGE_FREE, kPageBytes, {})});
  const TypeUsage type = by_name(snapshot)["A"];
  EXPECT_EQ(type.live, 1U);
  EXPECT_EQ(type.live_bytes, 5800U);
  EXPECT_EQ(type.garbage, 0U);
  EXPECT_EQ(type.garbage_bytes, 70U);
  EXPECT_EQ(type.pages + type.pinned_bytes + type.reclaimable_bytes, 0U);
  EXPECT_EQ(total_of(snapshot, PageGroup::pages).count, 0U);
  EXPECT_EQ(total_of(snapshot, PageGroup::large).bytes, 5934U);
  EXPECT_EQ(total_of(snapshot, PageGroup::free).bytes, kPageBytes);
}

TEST(Analysis, MovingRegionsHaveGarbageAndHumongousOnesHaveWaste) {
  const TestPage old = region(PAGESCOPE_PAGE_OLD, 1000, {live(1, 1, 16), garbage(1, 2, 100)});
  const TestPage humongous = region(PAGESCOPE_PAGE_HUMONGOUS, 1000, {live(2, 1, 600)});
  const Snapshot snapshot = snapshot_of({old, old, humongous, humongous, humongous});
  const PageTotals totals = total_of(snapshot, PageGroup::pages);
  EXPECT_EQ(totals.count, 5U);
  EXPECT_EQ(totals.garbage_bytes, 400U);
  EXPECT_EQ(totals.waste_bytes, 1200U);
  auto types = by_name(snapshot);
  EXPECT_EQ(types["A"].pages, 2U);
  EXPECT_EQ(types["B"].pinned_bytes, 1200U);
  EXPECT_EQ(types["A"].reclaimable_bytes + types["B"].reclaimable_bytes, 0U);
}

TEST(Analysis, OccupancyCountsPagesWithALiveObjectByTenths) {
  const auto with = [](uint32_t objects) { return pool(1600, {live(1, objects)}); };  // of 10 slots
  const std::vector<SizeClass> classes = size_classes_of(
      snapshot_of({with(1), with(1), with(2), with(10), pool(1600, {}), pool(16, {})}));
  ASSERT_EQ(classes.size(), 2U);
  EXPECT_EQ(classes[1].pages.count, 5U);
  EXPECT_THAT(classes[1].occupancy, testing::ElementsAre(2, 1, 0, 0, 0, 0, 0, 0, 0, 1));
}

RC_GTEST_PROP(Analysis, FiguresMatchThePlantedSlotsAndAddUp, ()) {
  std::vector<TestPage> pages(*rc::gen::inRange(1, 8));
  std::array<std::array<Bytes, 3>, 4> planted{};  // by name and state
  Bytes waste = 0;
  for (TestPage& page : pages) {
    page = pool(*rc::gen::element(16, 24, 136), {});
    Bytes live_bytes = 0;
    for (const uint8_t choice : *rc::gen::container<std::vector<uint8_t>>(
             *rc::gen::inRange(0, 40), rc::gen::arbitrary<uint8_t>())) {
      const uint32_t name = 1 + choice % 3, state = choice / 3 % 3, count = 1 + choice / 9 % 3;
      page.runs.push_back({format::slot_code(name, state), count, 0});
      planted[name][state] += count * page.header.slot_size;
      if (state == PAGESCOPE_SLOT_LIVE) live_bytes += count * page.header.slot_size;
    }
    if (live_bytes) waste += kPageBytes - live_bytes;
  }
  const Snapshot snapshot = snapshot_of(pages);
  auto types = by_name(snapshot);
  Bytes pinned = 0;
  for (int name = 1; name <= 3; ++name) {
    const TypeUsage& type = types[std::string(1, 'A' + name - 1)];
    RC_ASSERT(type.live_bytes == planted[name][PAGESCOPE_SLOT_LIVE]);
    RC_ASSERT(type.garbage_bytes == planted[name][PAGESCOPE_SLOT_GARBAGE]);
    RC_ASSERT(type.reclaimable_bytes <= type.pinned_bytes);
    pinned += type.pinned_bytes;
  }
  RC_ASSERT(pinned == waste);
  RC_ASSERT(total_of(snapshot, PageGroup::pages).waste_bytes == waste);
}

}  // namespace
}  // namespace pagescope::test
