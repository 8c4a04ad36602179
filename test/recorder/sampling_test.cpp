#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "recorder/output/string_table.h"
#include "recorder/sampling/sampler.h"
#include "recorder/session/peak_policy.h"

namespace pagescope::gc {
namespace {

constexpr uint64_t kMiB = 1U << 20;

TEST(Sampler, WeightsAddUpToTheCountOfEachSizeInAFixedRhythm) {
  constexpr int kRounds = 2'000'000;
  Sampler sampler;
  double small = 0;
  double large = 0;
  for (int round = 0; round < kRounds; ++round) {
    if (sampler.is_due(16)) small += sampler.draw(16, 100);
    if (sampler.is_due(3200)) large += sampler.draw(3200, 100);
  }
  // Six standard deviations: the generator is seeded by the sampler's address.
  EXPECT_NEAR(small, kRounds, 6 * std::sqrt(kRounds * 100.0));
  EXPECT_NEAR(large, kRounds, 6 * std::sqrt(kRounds * 1.6));
}

TEST(Sampler, ARateOfOneTakesEverything) {
  Sampler sampler;
  for (const uint64_t size : {8, 8, 100'000, 8}) {
    ASSERT_TRUE(sampler.is_due(size));
    EXPECT_EQ(sampler.draw(size, 1), 1);
  }
}

TEST(ByteSampler, EachSizeHasTheChanceThatSamplerGivesIt) {
  constexpr int kRounds = 2'000'000;
  constexpr uint64_t kRate = 100;
  ByteSampler sampler;
  EXPECT_FALSE(sampler.ran_out_in(2032));
  sampler.rearm(kRate);
  std::map<int64_t, std::pair<int, double>> samples_and_weights;
  for (int round = 0; round < kRounds; ++round) {
    for (const int64_t size : {8, 48, 128, 2032}) {
      sampler.countdown -= size;
      if (!sampler.is_due()) continue;
      ASSERT_TRUE(sampler.ran_out_in(size));
      const double weight = sampler.weight(size, kRate);
      samples_and_weights[size].first += weight > 0;
      samples_and_weights[size].second += weight;
      sampler.rearm(kRate);
    }
  }
  for (const auto& [size, units] : {std::pair(8, 1), {48, 1}, {128, 2}, {2032, 31}}) {
    const double chance = 1 - std::pow(1 - 1.0 / kRate, units);
    const auto [samples, weights] = samples_and_weights[size];
    EXPECT_NEAR(samples, kRounds * chance, 6 * std::sqrt(kRounds * chance)) << size;
    EXPECT_NEAR(weights, kRounds, 6 * std::sqrt(kRounds / chance)) << size;
  }
}

TEST(StringTable, ANameLivesAsLongAsItsReferences) {
  StringTable table;
  const pagescope_name name = table.acquire("Order");
  EXPECT_EQ(table.acquire("Order"), name);
  table.release(name);
  EXPECT_EQ(table.text(name), "Order");
  table.release(name);
  EXPECT_EQ(table.size(), 0U);
  EXPECT_EQ(table.acquire("Row"), name);
}

TEST(PeakPolicy, AGrowingHeapCostsAFewTimesItsLastSnapshot) {
  PeakPolicy policy;
  uint64_t total = 0;
  uint64_t last = 0;
  for (uint64_t mib = 100; mib <= 10'000; mib += 10) {
    if (!policy.wants(mib * kMiB, mib)) continue;
    policy.taken(mib * kMiB, mib, mib);
    total += last = mib;
  }
  EXPECT_GT(last, 10'000 / 1.21);
  EXPECT_LT(total, 6 * last);
}

TEST(PeakPolicy, AMonthOnAPlateauKeepsFewSnapshotsAndNoneFromATrough) {
  PeakPolicy policy;
  int taken = 0;
  for (uint64_t second = 1; second < 30UL * 86'400; second += 7) {
    const bool is_trough = second % 2 == 0;
    const uint64_t rss = (is_trough ? 500 : 1000) * kMiB;
    if (!policy.wants(rss, second * 1'000'000)) continue;
    policy.taken(rss, second * 1'000'000, 50'000);
    EXPECT_FALSE(is_trough);
    ++taken;
  }
  EXPECT_GT(taken, 5);
  EXPECT_LT(taken, 30);
}

}  // namespace
}  // namespace pagescope::gc
