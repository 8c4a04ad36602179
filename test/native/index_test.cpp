#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "base/glibc_chunks.h"
#include "malloc/blocks/block_index.h"

namespace pagescope::gc {
namespace {

// The index reads no memory, so these blocks need not exist.
class MadeUpAllocator final : public Allocator {
 public:
  MadeUpAllocator() : Allocator("made up", glibc::kHeaderBytes) {}
  BlockFacts facts_of(uint64_t start) const override { return {sizes.at(start), 0}; }

  std::map<uint64_t, uint64_t> sizes;
};

RC_GTEST_PROP(BlockIndex, FindsTheBlockAroundAnAddressAndNoOther, ()) {
  MadeUpAllocator allocator;
  BlockIndex index(allocator);
  const uint64_t first = (uint64_t{1} << 40) - 16 * *rc::gen::inRange(0, 4000);
  uint64_t end = first;
  for (int left = *rc::gen::inRange(1, 200); left > 0; --left) {
    const uint64_t size = 16 * *rc::gen::inRange(2, *rc::gen::element(8, 300, 100'000));
    if (*rc::gen::arbitrary<bool>()) index.add(end, {allocator.sizes[end] = size, 0});
    end += size;
  }
  RC_ASSERT(index.seal());

  size_t claimed = 0;
  for (const auto& [start, size] : allocator.sizes) {
    const uint64_t last = start + size - glibc::kHeaderBytes - 1;
    for (const uint64_t address : {start, (start + last) / 2, last})
      RC_ASSERT(index.find(address).start == start);
    RC_ASSERT(!index.find(last + 1));  // the next header
    RC_ASSERT(!index.find(start - 1));
    if (start % 32) continue;
    index.find(last).set(BlockIndex::Mark::claimed);
    ++claimed;
  }
  size_t unclaimed = 0;
  index.for_each(BlockIndex::Mark::unclaimed, [&](const BlockIndex::Block& block) {
    RC_ASSERT(block.start % 32 != 0U);
    ++unclaimed;
  });
  RC_ASSERT(claimed + unclaimed == allocator.sizes.size());
}

TEST(MappedChunks, HaveOneLengthBeforeAndAfterGlibc242) {
  constexpr uint64_t kLength = 33 * glibc::kPage;
  EXPECT_EQ(glibc::mapped_length({0, kLength | 2}), kLength);
  EXPECT_EQ(glibc::mapped_length({0, (kLength - 16) | 2}), kLength);
  EXPECT_EQ(glibc::mapped_length({1, (kLength - 16) | 2}), kLength);
}

TEST(MappedChunks, AreNotMistakenForOtherMemory) {
  constexpr uint64_t kLength = 33 * glibc::kPage;
  for (const glibc::ChunkHeader header :
       {glibc::ChunkHeader{0, 0}, {0, 2}, {0, kLength | 1}, {16, kLength | 2}, {0, kLength + 34}})
    EXPECT_EQ(glibc::mapped_length(header), 0U);
}

}  // namespace
}  // namespace pagescope::gc
