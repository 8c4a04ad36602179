// Adds up what a walk of malloc's heap finds: in all, by size, and by page.
#pragma once

#include <array>

#include "format/native.h"
#include "malloc/allocator.h"
#include "malloc/blocks/block_index.h"
#include "recorder/memory/address_map.h"

namespace pagescope::gc {

// A block's size, resident bytes and pinned bytes. A small block or hole counts as all resident.
inline format::Blocks weigh_block(uint64_t start, BlockFacts facts, uint64_t header_bytes,
                                  Residency& residency) {
  const uint64_t first = start - header_bytes;
  const auto resident = [&](uint64_t from, uint64_t size) {
    return size < BlockIndex::kLargeBytes ? size : residency.resident_in({from, from + size});
  };
  // Only where blocks have headers is the hole just before its block.
  return {1, facts.size, resident(first, facts.size),
          header_bytes ? resident(first - facts.pinned, facts.pinned) : facts.pinned};
}

class Census final : public BlockSink {
 public:
  // `index` may be null.
  Census(const MallocSurvey& survey, Residency& residency, BlockIndex* index);

  void add_used(uint64_t start, BlockFacts facts) override;
  void add_free(Range range, Range trimmable) override;

  // The bytes of blocks in the arenas that are in use but not resident.
  uint64_t absent_in_arenas() const { return absent_in_arenas_; }
  const format::Blocks& used() const { return used_; }
  void write_to(format::Native& native);

 private:
  void add_to_pages(Range range, uint64_t format::MallocPage::*figure);

  const MallocSurvey& survey_;
  Residency& residency_;
  BlockIndex* const index_;
  const uint64_t header_bytes_ = allocator().header_bytes;
  uint64_t page_size_ = 64U << 10;
  AddressMap<format::MallocPage> pages_;
  format::MallocPage* recent_ = nullptr;
  std::array<format::Blocks, 64> by_size_{};  // by the power of two that it reaches up to
  format::Blocks used_;
  uint64_t free_ = 0, free_resident_ = 0, trimmable_ = 0, absent_in_arenas_ = 0;
};

}  // namespace pagescope::gc
