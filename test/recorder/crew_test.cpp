#include "recorder/host/crew.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <sys/mman.h>

#include <map>
#include <set>

#include "base/error.h"
#include "recorder/marking/marker.h"
#include "recorder/tracing/slot_counts.h"

namespace pagescope::gc {
namespace {

TEST(Crew, DoesEachTaskOnce) {
  Crew crew(Crew::Faults::cannot_happen, Crew::kLargest);
  std::vector<std::atomic<int>> times(1000);
  for (int round = 0; round < 3; ++round)
    crew.share_out(times.size(), [&](size_t /*member*/, size_t task) { ++times[task]; });
  EXPECT_EQ(std::count(times.begin(), times.end(), 3), times.size());
}

TEST(Crew, ThrowsWhatAHelperThrew) {
  Crew crew(Crew::Faults::cannot_happen, 2);
  const auto work = [](size_t member) {
    if (member == 1) throw Error("no");
  };
  EXPECT_THROW(crew.run(work), Error);
}

TEST(Crew, SurvivesAHelpersFaultAndGivesTheHandlerBack) {
  struct sigaction runtimes {
  }, before{}, after{};
  runtimes.sa_flags = SA_SIGINFO;
  runtimes.sa_sigaction = [](int, siginfo_t*, void*) { abort(); };
  sigaction(SIGSEGV, &runtimes, &before);
  void* page = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const auto work = [&](size_t member) {
    if (member == 1) *static_cast<volatile char*>(page) = 1;
  };
  EXPECT_THROW(Crew(Crew::Faults::are_caught, 2).run(work), Error);
  munmap(page, 4096);
  sigaction(SIGSEGV, &before, &after);
  EXPECT_EQ(after.sa_sigaction, runtimes.sa_sigaction);
}

// Each reference is a piece of its own, so that threads split arrays.
struct MadeUpGraph {
  uint64_t address_of(size_t number) const {
    return AddressSet::kSpanBytes - 808 + stride * number;
  }
  static bool can_be_deferred(uint64_t /*object*/) { return true; }
  void scan(uint64_t object, uint32_t piece, MarkingLane<MadeUpGraph>& lane) const {
    const size_t number = (object - address_of(0)) / stride;
    if (number == for_leader && piece == 0 && lane.leaves_to_leader(object)) return;
    const std::vector<size_t>& targets = edges[number];
    if (piece == 0 && targets.size() > 1) lane.continue_with(object, targets.size());
    if (!targets.empty()) lane.mark(address_of(targets.at(piece)));
    ++scans;
  }

  const std::vector<std::vector<size_t>>& edges;
  uint64_t stride;  // with a large one, long arrays are followed in address order
  size_t for_leader;
  std::atomic<size_t>& scans;
};

RC_GTEST_PROP(Marker, ACrewScansEachPieceOfWhatIsReachableOnce, ()) {
  const auto any_below = [](size_t end) {
    return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, end));
  };
  std::vector<std::vector<size_t>> edges(1 + any_below(3000));
  for (size_t i = 0; i < 2 * edges.size(); ++i)
    edges[i % 3 ? any_below(edges.size()) : i % edges.size() % 5].push_back(
        any_below(edges.size()));
  std::atomic<size_t> scans = 0;
  const MadeUpGraph graph{edges, *rc::gen::element<uint64_t>(16, 100'000),
                          any_below(4 * edges.size()), scans};
  std::set<uint64_t> expected;
  size_t pieces = 0;
  for (std::vector<size_t> waiting{0}; !waiting.empty();) {
    const size_t number = waiting.back();
    waiting.pop_back();
    if (!expected.insert(graph.address_of(number)).second) continue;
    pieces += std::max<size_t>(edges[number].size(), 1);
    waiting.insert(waiting.end(), edges[number].begin(), edges[number].end());
  }

  AddressSet marks;
  Crew crew(Crew::Faults::cannot_happen, 1 + any_below(Crew::kLargest));
  Marker<MadeUpGraph> marker(graph, marks, {&crew, *rc::gen::element<size_t>(2, 30, 10'000), 0, 1});
  marker.add_root(graph.address_of(0));
  marker.drain();
  std::set<uint64_t> marked;
  marks.for_each([&](uint64_t object) { marked.insert(object); });
  RC_ASSERT(marked == expected);
  RC_ASSERT(scans.load() == pieces);
}

RC_GTEST_PROP(SlotCounts, WhatItWritesAddsUpToWhatItWasGiven,
              (const std::vector<std::pair<uint8_t, uint16_t>>& counts)) {
  std::map<uint64_t, uint64_t> given, written;
  const auto write = [&](uint64_t key, uint64_t count) { written[key] += count; };
  SlotCounts table;
  for (const auto& [page, number] : counts) {
    const uint64_t key = (page + 1) * SlotCounts::kUnit,
                   count = 1 + number % (SlotCounts::kUnit - 1);
    given[key] += count;
    table.add(key, count, write);
  }
  table.drain(write);
  RC_ASSERT(written == given);
}

TEST(SlotCounts, ALargeTableWritesEachCountOnceAndNeighboursInOrder) {
  constexpr uint64_t kKeys = 100'000;
  std::vector<uint64_t> written;
  const auto write = [&](uint64_t key, uint64_t count) { written.push_back(key + count); };
  SlotCounts table;
  for (uint64_t i = 0; i < kKeys; ++i) table.add((1 + i * 7 % kKeys) * SlotCounts::kUnit, 3, write);
  table.drain(write);
  size_t jumps = 0;
  for (size_t i = 1; i < written.size(); ++i)
    jumps += written[i] - written[i - 1] != SlotCounts::kUnit;
  EXPECT_LT(jumps, kKeys / 100);
  std::sort(written.begin(), written.end());
  ASSERT_EQ(written.size(), kKeys);
  for (uint64_t i = 0; i < kKeys; ++i) ASSERT_EQ(written[i], (1 + i) * SlotCounts::kUnit + 3);
}

TEST(SortedBatch, GivesAScatteredArraysElementsInAddressOrder) {
  constexpr uint32_t kLength = 1000;
  const auto element = [](uint64_t index) { return (1 + index * 337 % kLength) << 20; };
  AddressSet marks;
  MarkStack stack(marks);
  SortedBatch batch(kLength);
  std::vector<uint64_t> followed;
  const auto follow = [&](uint64_t object, uint32_t /*note*/) { followed.push_back(object); };
  stack.push({8, 0, 1, kLength});
  batch.work_on(
      stack.pop(), stack,
      [&](MarkStack::Item item) { EXPECT_TRUE(batch.takes(element(item.piece()), 0)); }, follow);
  while (!batch.is_empty()) batch.release_some(follow);
  EXPECT_EQ(followed.size(), kLength);
  EXPECT_TRUE(std::is_sorted(followed.begin(), followed.end()));
}

}  // namespace
}  // namespace pagescope::gc
