#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "analysis/time/time_usage.h"
#include "format/message.h"
#include "format/records.h"
#include "query/time_samples.h"
#include "support/memory_file.h"

namespace pagescope::test {
namespace {

using format::ChunkKind;

constexpr uint64_t kInterval = 10'000;
constexpr Bytes kMiB = 1U << 20;

// Stack 1 is `main`, 2 is `main` in `main`, and 3 is `leaf` in `main`.
std::string stacks_of(uint32_t generation, uint32_t first_stack = 0) {
  const format::Stacks stacks{0,
                              first_stack,
                              {{"main", "app", 1, true}, {"leaf", "app", 2, true}},
                              {{}, {{0}}, {{0, 0}}, {{1, 0}}}};
  return format::encode_chunk(ChunkKind::time_stacks, 0,
                              format::encode(format::TimeStacks{generation, stacks}));
}

std::string samples_of(uint32_t generation, std::vector<format::TimeSample> samples) {
  const format::TimeSamples record{
      "wall", kInterval, generation, 0, 2'000'000, {{7, "one"}, {8, "two"}}, std::move(samples)};
  return format::encode_chunk(ChunkKind::time_samples, 0, format::encode(record));
}

TimeProfile profile_of(const std::string& chunks) {
  const MemoryFile file(
      format::encode_file_header() +
      format::encode_chunk(ChunkKind::process, 0, format::encode(format::Process{})) + chunks +
      format::encode_chunk(ChunkKind::end, 0, {}));
  return load_time_profile(Capture(file.path()));
}

TimeUsage usage_of(const TimeProfile& profile, const TimeFocus& focus = {}) {
  return time_usage_of(TimeSelection(profile, focus), 0);
}

RC_GTEST_PROP(Time, RangesAndFunctionsAddUp, ()) {
  const auto below = [](uint32_t end) { return *rc::gen::resize(100, rc::gen::inRange(0U, end)); };
  std::vector<format::TimeSample> samples(1 + below(40));
  for (format::TimeSample& sample : samples)
    sample = {below(1'000'000), below(2), below(4), 1 + below(60), below(format::kActivities)};
  const TimeProfile profile = profile_of(samples_of(1, samples) + stacks_of(1));
  const TimeUsage whole = usage_of(profile);
  const uint64_t cut = 1 + below(1'500'000);
  RC_ASSERT(usage_of(profile, {{}, 0, cut}).samples + usage_of(profile, {{}, cut}).samples ==
            whole.samples);
  RC_ASSERT(std::accumulate(whole.activities.begin(), whole.activities.end(), uint64_t{0}) ==
            whole.samples);
  uint64_t self = 0;
  for (const FunctionTime& function : whole.functions) {
    self += function.self;
    RC_ASSERT(function.self <= function.total && function.total <= whole.samples);
  }
  RC_ASSERT(self == whole.samples);
}

TEST(Time, ARecursiveFunctionCountsOnce) {
  const TimeUsage usage = usage_of(profile_of(stacks_of(1) + samples_of(1, {{0, 0, 2, 5, 0}})));
  ASSERT_EQ(usage.functions.size(), 1U);
  EXPECT_EQ(usage.functions[0].total, 5U);
  EXPECT_EQ(usage.lines.at(0).total, 5U);
}

TEST(Time, AThreadThatOnlyWaitsOutsideTheUsersCodeIsLeftOutUntilAskedFor) {
  const TimeProfile profile =
      profile_of(stacks_of(1) + samples_of(1, {{0, 0, 1, 5, 1}, {0, 1, 0, 70, 1}}));
  EXPECT_EQ(usage_of(profile).samples, 5U);
  EXPECT_EQ(usage_of(profile).idle_threads, 1U);
  EXPECT_EQ(usage_of(profile, {"two"}).samples, 70U);
}

TEST(Time, SamplesWhoseStacksTheSizeCapDroppedAreLeftOut) {
  const TimeProfile profile = profile_of(stacks_of(1, 50) + samples_of(1, {{0, 0, 1, 5, 0}}) +
                                         stacks_of(2) + samples_of(2, {{0, 0, 3, 9, 0}}));
  EXPECT_EQ(usage_of(profile).samples, 9U);
}

TEST(Time, SamplesWhoseStacksWereNeverWrittenAreUnreadable) {
  const TimeProfile profile =
      profile_of(stacks_of(1) + samples_of(1, {{0, 0, 1, 5, 0}, {0, 0, 4, 2, 0}}));
  EXPECT_EQ(usage_of(profile).unreadable, 2U);
  EXPECT_EQ(profile.warnings.size(), 1U);
}

TEST(Time, DamageCostsOnlyItsOwnChunk) {
  const TimeProfile profile = profile_of(stacks_of(1) + samples_of(1, {{0, 9, 1, 5, 0}}) +
                                         samples_of(1, {{0, 0, 1, 3, 0}}));
  EXPECT_EQ(usage_of(profile).samples, 3U);
  EXPECT_TRUE(profile.damage);
}

TEST(Time, TheSteepestRiseIsTheJumpAndNotTheDriftAroundIt) {
  const auto rise =
      steepest_rise({{0, 100 * kMiB}, {700, 120 * kMiB}, {720, 620 * kMiB}, {2000, 650 * kMiB}});
  ASSERT_TRUE(rise);
  EXPECT_EQ(std::pair(rise->first.time_us, rise->second.time_us), std::pair(700UL, 720UL));
}

TEST(Time, SteadyGrowthIsOneRiseAndAFlatRunHasNone) {
  const auto rise = steepest_rise({{0, 10 * kMiB}, {500, 60 * kMiB}, {1000, 110 * kMiB}});
  ASSERT_TRUE(rise);
  EXPECT_EQ(rise->second.time_us - rise->first.time_us, 1000U);
  EXPECT_FALSE(steepest_rise({{0, 10 * kMiB}, {500, 12 * kMiB}}));
}

}  // namespace
}  // namespace pagescope::test
