// The reader's shortcuts: it reads ahead, decodes commits late, and joins holders in one pass.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <random>

#include "base/error.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

using format::ChunkKind;
using testing::ElementsAre;
using testing::HasSubstr;

std::string commit_of(const char* trigger, uint64_t rss) {
  format::Ledger ledger;
  ledger.rss = rss;
  ledger.parts = {{format::part::kOther, rss}};
  return format::encode(format::Commit{0, trigger, true, 0, rss, ledger, {}});
}

RC_GTEST_PROP(Index, ChunksOfAnySizeReadBackInAnyOrder, (uint32_t seed)) {
  std::minstd_rand random(seed);
  CaptureBuilder builder;
  std::vector<std::string> payloads(12);
  for (std::string& payload : payloads) {
    payload.resize(random() % (1U << (8 + random() % 9)));
    for (char& byte : payload) byte = static_cast<char>(random() >> 8);
    builder.chunk(ChunkKind{99}, 1, payload);
  }
  const Capture capture = builder.commit(1, payloads.size()).open();
  for (int reads = 0; reads < 30; ++reads) {
    const size_t index = random() % payloads.size();
    RC_ASSERT(capture.file().payload(capture.snapshot(0).chunks.at(index)) == payloads[index]);
  }
}

RC_GTEST_PROP(Index, PagesAndHoldersJoinInAnyOrder, (uint64_t seed)) {
  std::mt19937_64 random(seed);
  const uint32_t count = random() % 40;
  std::vector<TestPage> pages;
  std::vector<format::Holders> holders(2);
  holders[0].holders = {{"A", "A"}, {"B", "B"}};
  for (uint32_t i = 0; i < count; ++i) {
    pages.push_back(pool(16, {live(1, i + 3)}));
    pages.back().header.address = address_of(i);
    holders[random() % 2].held.push_back({address_of(i), 1, 0, i + 1, 0});
    holders[random() % 2].held.push_back({address_of(i), 1, 1, 2, 0});
    holders[random() % 2].held.push_back({address_of(i) + 8, 1, 1, 1, 0});  // on no page
  }
  std::shuffle(pages.begin(), pages.end(), random);
  for (auto& chunk : holders) std::shuffle(chunk.held.begin(), chunk.held.end(), random);
  const Snapshot snapshot = CaptureBuilder().snapshot({"T"}, pages, holders, {}).open().load(0);
  RC_ASSERT(snapshot.pages.size() == count);
  for (uint32_t i = 0; i < count; ++i) {
    const Page& page = snapshot.pages[i];
    RC_ASSERT(page.header.address == address_of(i));
    RC_ASSERT(page.held.size() == 2U);
    RC_ASSERT(page.held[0].live == i + 1);
    RC_ASSERT(page.held[1].live == 2U);
  }
}

RC_GTEST_PROP(Index, OneCommitReadsAsItDoesAmongAll, (const std::vector<bool>& is_peak)) {
  CaptureBuilder builder;
  for (uint32_t i = 0; i < is_peak.size(); ++i)
    builder.chunk(ChunkKind::commit, i + 1, commit_of(is_peak[i] ? "peak" : "gc", i));
  const Capture late = builder.open();
  const std::vector<SnapshotEntry> all = builder.open().snapshots();
  std::optional<size_t> peak;
  for (size_t i = 0; i < is_peak.size(); ++i) {
    if (is_peak[i]) peak = i;
    RC_ASSERT(late.last_peak_up_to(i) == peak);
    RC_ASSERT(late.snapshot(i).commit.ledger.value().rss == i);
    RC_ASSERT(format::encode(late.snapshot(i).commit) == format::encode(all[i].commit));
  }
}

TEST(Index, ABrokenLedgerUnderAGoodChecksumIsStillDamage) {
  const std::string ledger_cut_short = "\x32\x01\x08";
  CaptureBuilder builder;
  builder.chunk(ChunkKind::commit, 1, commit_of("peak", 1))
      .chunk(ChunkKind::commit, 2, commit_of("peak", 2) + ledger_cut_short)
      .end();
  EXPECT_THAT(builder.open().verify(), ElementsAre(HasSubstr("snapshot 1 of")));
  EXPECT_THROW(builder.open().load(1), Damaged);
  EXPECT_EQ(builder.open().choose(), 0U);
  EXPECT_EQ(builder.open().last_peak_up_to(1), 0U);
}

}  // namespace
}  // namespace pagescope::test
