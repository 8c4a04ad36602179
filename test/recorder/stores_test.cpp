#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <thread>

#include "recorder/memory/budget.h"
#include "recorder/sampling/frame_names.h"
#include "recorder/sampling/sample_log.h"
#include "recorder/sampling/stack_store.h"
#include "recorder/session/limit_watch.h"

namespace pagescope::gc {
namespace {

std::vector<uint64_t> read(const StackStore& store, StackId stack) {
  DeepLocations locations;
  return {locations.begin(), locations.begin() + store.read(stack, locations)};
}

RC_GTEST_PROP(StackStore, EqualStacksShareAnIdAndReadBackWhole, ()) {
  const auto stacks = *rc::gen::container<std::vector<std::vector<uint64_t>>>(rc::gen::nonEmpty(
      rc::gen::container<std::vector<uint64_t>>(rc::gen::inRange<uint64_t>(1, 3))));
  StackStore store;
  std::map<std::vector<uint64_t>, StackId> ids;
  for (const std::vector<uint64_t>& stack : stacks) {
    const StackId id = store.add(stack.data(), stack.size());
    RC_ASSERT(ids.emplace(stack, id).first->second == id);
    RC_ASSERT(read(store, id) == stack);
  }
}

TEST(StackStore, ThreadsThatAddAtOnceGetTheirOwnStacksBack) {
  StackStore store;
  const auto add_many = [&] {
    for (uint64_t call = 1; call < 5000; ++call) {
      const std::vector<uint64_t> stack{call, 7, call % 5 + 1};
      ASSERT_EQ(read(store, store.add(stack.data(), stack.size())), stack);
    }
  };
  std::thread other(add_many);
  add_many();
  other.join();
}

TEST(StackStore, PastItsLimitItSaysSoAndStaysWithinTheBudget) {
  const uint64_t before = budget::used;
  StackStore store;
  std::vector<uint64_t> stack(kMaxStackDepth);
  for (uint64_t call = 1; call <= uint64_t{2} * kMaxStacks; ++call) {
    std::fill(stack.begin(), stack.end(), call);
    store.add(stack.data(), stack.size());
  }
  EXPECT_TRUE(store.has_cut_stacks());
  EXPECT_LE(store.end(), kMaxStacks + 1);
  EXPECT_LT(budget::used - before, budget::for_detail() / 2);
}

TEST(FrameNames, AFrameComesBackFromItsNumber) {
  FrameNames names;
  const format::Frame frame =
      names.frame(FrameNames::at_line(names.pack("load", "app.rb", 1, true), 70'000));
  EXPECT_EQ(std::tie(frame.function, frame.file, frame.line, frame.is_user_code),
            std::make_tuple("load", "app.rb", 70'000U, true));
}

TEST(SampleLog, DownsamplingKeepsEachStacksWeightAndEveryLargeSample) {
  constexpr uint64_t kCommon = 3'000'000;
  constexpr uint64_t kLargeEvery = 100'000;
  SampleLog log;
  for (uint64_t address = 1; address <= kCommon; ++address) {
    log.add(address, StackId{1}, 32, 1);
    if (address % kLargeEvery == 0) log.add(address, StackId{2}, 1U << 26, 1);
    if (log.is_filling_up()) log.tidy();
  }
  std::map<StackId, double> weights;
  for (const Sample& sample : log) weights[sample.stack()] += sample.weight;
  EXPECT_TRUE(log.was_downsampled());
  EXPECT_NEAR(weights[StackId{1}], kCommon, 0.03 * kCommon);
  EXPECT_EQ(weights[StackId{2}], kCommon / kLargeEvery);
}

TEST(Recycling, AFreedBufferIsUsedAgainAndGoesBackAtTheEnd) {
  constexpr size_t kBytes = 300'000;
  const uint64_t before = budget::used;
  {
    const Recycling recycling;
    auto* first = static_cast<char*>(own_allocate(kBytes));
    first[kBytes / 2] = 7;
    own_free(first);
    auto* second = static_cast<char*>(own_allocate(kBytes - 10'000));
    EXPECT_EQ(second[kBytes / 2], 7);  // the kernel would have cleared it
    own_free(second);
    std::vector<void*> many(100);
    for (void*& buffer : many) buffer = own_allocate(kBytes);
    for (void* buffer : many) own_free(buffer);
    EXPECT_LE(budget::used - before, budget::for_detail() / 6);
  }
  EXPECT_EQ(budget::used, before);
}

TEST(LimitWatch, AHeapThatDoublesIsWatchedSoonerThanOneThatCreeps) {
  const auto fullness_when_near = [](double growth) {
    LimitWatch watch;
    double fullness = 0.01;
    for (watch.look(fullness); !watch.is_near();) watch.look(fullness *= growth);
    return fullness;
  };
  EXPECT_LT(fullness_when_near(2), 0.25);
  EXPECT_NEAR(fullness_when_near(1.01), 0.5, 0.01);
}

}  // namespace
}  // namespace pagescope::gc
