#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "recorder/output/string_table.h"
#include "recorder/sampling/sample_spacing.h"
#include "recorder/sampling/sampler.h"
#include "recorder/session/collection_policy.h"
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
  // Six standard deviations, because the seed is the sampler's address, which varies by run.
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

TEST(SampleSpacing, WidensOnlyInAFloodThatLastsAndNarrowsSoonAfterIt) {
  SampleSpacing spacing;
  uint64_t now_us = 0, samples = 0;
  for (int i = 0; i < 20'000; ++i) ASSERT_EQ(spacing.after_sample(++now_us), 1U);
  for (; now_us < 10'000'000; ++samples) now_us += 5 * spacing.after_sample(now_us);
  EXPECT_NEAR(samples, 100'000, 1000);
  EXPECT_NEAR(spacing.mean_times(1000), 16'800, 200);
  EXPECT_EQ(spacing.after_sample(now_us + 50'000), 1U);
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

// The heap grows from 100 MiB to 10,000. Returns the size at the last snapshot, and the sum of all.
std::pair<uint64_t, uint64_t> peaks_of_growth(uint64_t us_to_grow_mib, uint64_t us_to_record_mib) {
  PeakPolicy policy;
  uint64_t last = 0, total = 0;
  for (uint64_t mib = 100; mib <= 10'000; mib += 10) {
    if (!policy.wants(mib * kMiB, mib * us_to_grow_mib)) continue;
    policy.taken(mib * kMiB, mib * us_to_grow_mib, mib * us_to_record_mib);
    total += last = mib;
  }
  return {last, total};
}

TEST(PeakPolicy, AHeapThatGrowsSlowlyOrIsCheapToRecordEndsWithinAFifthOfItsPeak) {
  EXPECT_GT(peaks_of_growth(1'000'000, 1000).first, 10'000 / 1.21);
  EXPECT_GT(peaks_of_growth(1000, 10).first, 10'000 / 1.21);
}

TEST(PeakPolicy, AHeapThatGrowsFastCostsLittleMoreThanItsLastSnapshot) {
  const auto [last, total] = peaks_of_growth(3000, 1000);
  EXPECT_GE(last, 10'000 / 3);
  EXPECT_LT(total, last * 16 / 10);
}

TEST(PeakPolicy, WithNoBudgetLeftItHasAThirdOfWhatWasAddedToALargeRuntime) {
  PeakPolicy policy;
  uint64_t last = 0;
  for (uint64_t mib = 300; mib <= 2000; ++mib) {
    if (policy.wants(mib * kMiB, mib)) policy.taken((last = mib) * kMiB, mib, 10'000'000);
    ASSERT_TRUE(mib < 400 || 3 * (last - 300) >= mib - 300) << mib;
  }
}

TEST(PeakPolicy, WithNoBudgetLeftAHeapThatStopsGrowingEndsWithinAFifthOfItsPeak) {
  for (uint64_t top = 200; top <= 2000; top += 50) {
    PeakPolicy policy;
    uint64_t last = 0;
    for (uint64_t step = 20; step <= top + top / 5; ++step)
      if (const uint64_t mib = std::min(step, top); policy.wants(mib * kMiB, step))
        policy.taken((last = mib) * kMiB, step, 10'000'000);
    EXPECT_GT(last * 6 / 5 + 1, top);
  }
}

TEST(PeakPolicy, APauseOnTheWayUpDoesNotCostThePeakItsSnapshot) {
  PeakPolicy policy;
  uint64_t last = 0;
  for (uint64_t step = 20; step < 400; ++step) {
    const uint64_t mib = step < 160 ? std::min<uint64_t>(step, 130) : 200;
    if (policy.wants(mib * kMiB, step)) policy.taken((last = mib) * kMiB, step, 10'000'000);
  }
  EXPECT_EQ(last, 200U);
}

TEST(PeakPolicy, AHeapThatGrowsInStepsCostsAFewTimesItsLastSnapshot) {
  PeakPolicy policy;
  uint64_t total = 0, mib = 100, now_us = 1000;
  for (; mib < 10'000; mib += mib / 4)
    for (int look = 0; look < 3; ++look, now_us += now_us / 15)
      if (policy.wants(mib * kMiB, now_us)) {
        policy.taken(mib * kMiB, now_us, 10'000'000);
        total += mib;
      }
  EXPECT_LT(total, 2 * mib);
}

TEST(CollectionPolicy, AnEmptiedHeapDoesNotReplaceTheSnapshotThatExplainsRss) {
  Settings settings;
  settings.at.peak = true;
  CollectionPolicy policy(settings);
  const auto after_collection = [&](uint64_t heap_mib, uint64_t rss_mib, uint64_t now_us) {
    return policy.trigger_for({true, true, heap_mib * kMiB, 0, true}, rss_mib * kMiB, now_us);
  };
  ASSERT_TRUE(after_collection(180, 250, 1000));
  policy.note_snapshot(format::Trigger::peak, {}, 1000);
  EXPECT_FALSE(after_collection(1, 310, 2000));
  EXPECT_TRUE(after_collection(1, 600, 3000));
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
