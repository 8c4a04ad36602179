// Finds the block in use that an address points into, and keeps a mark for each. Small blocks cost
// two bits for every 16 bytes of the heap, and large ones an entry each.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "malloc/allocator.h"
#include "malloc/blocks/address_filter.h"
#include "recorder/memory/address_map.h"
#include "recorder/memory/own_heap.h"

namespace pagescope::gc {

class BlockIndex {
  // For 64 places at which a block could start: the low and the high bit of each one's Mark.
  using Marks = std::array<uint64_t, 2>;
  struct Large;

 public:
  // A smaller block cannot have a page to itself, which its owner could protect or never touch.
  static constexpr uint64_t kLargeBytes = 4096;

  enum class Mark : uint8_t { unclaimed = 1, reserved, claimed };

  class Block {
   public:
    explicit operator bool() const { return start != 0; }
    bool is_large() const { return facts.size >= kLargeBytes; }
    Mark mark() const {
      return large_ ? large_->mark : Mark{static_cast<uint8_t>(has_bit(0) | has_bit(1) << 1)};
    }
    void set(Mark mark) const {
      if (large_) return void(large_->mark = mark);
      for (const size_t plane : {0, 1})
        if (has_bit(plane) != (static_cast<int>(mark) >> plane & 1))
          (*marks_)[plane] ^= bit_of(start);
    }

    uint64_t start = 0;
    BlockFacts facts{};

   private:
    friend class BlockIndex;
    bool has_bit(size_t plane) const { return (*marks_)[plane] & bit_of(start); }

    Marks* marks_ = nullptr;
    Large* large_ = nullptr;
  };

  explicit BlockIndex(const Allocator& allocator) : allocator_(allocator) {}
  BlockIndex(const BlockIndex&) = delete;
  ~BlockIndex();

  void add(uint64_t start, BlockFacts facts) {
    if (facts.size >= kLargeBytes || start % kSpanBytes + facts.size > kSpanBytes)
      return add_large(start, facts);
    if (start / kSpanBytes != recent_span_ || !recent_marks_) add_span(start / kSpanBytes);
    if (recent_marks_) recent_marks_[start % kSpanBytes / kGroupBytes][0] |= bit_of(start);
  }
  // After the last block. Returns false if they did not fit the budget.
  bool seal();

  // Every address inside a block passes it.
  AddressFilter filter;

  // False if there is none. malloc's own pointers, which lead to a header, find nothing.
  Block find(uint64_t address) {
    if (address / kSpanBytes != recent_span_) look_at(address / kSpanBytes);
    const Block small = recent_marks_ ? find_small(address) : Block();
    return small ? small : find_large(address);
  }

  template <class Visit>
  void for_each(Mark wanted, Visit visit) {
    const auto flip = [&](int plane) { return static_cast<int>(wanted) >> plane & 1 ? 0 : ~0UL; };
    spans_.for_each([&](uint64_t key, Marks* marks) {
      for (uint64_t at = (key - 1) * kSpanBytes; at < key * kSpanBytes; at += kGroupBytes, ++marks)
        for (uint64_t bits = ((*marks)[0] ^ flip(0)) & ((*marks)[1] ^ flip(1)); bits;
             bits &= bits - 1)
          visit(small_block(at + __builtin_ctzll(bits) * kUnit, marks));
    });
    for (Large& large : large_)
      if (large.mark == wanted) visit(large_block(large));
  }

 private:
  static constexpr uint64_t kUnit = 16;
  static constexpr uint64_t kGroupBytes = 64 * kUnit;
  static constexpr uint64_t kSpanBytes = 1U << 20;

  // Small blocks that lie across two spans are listed here too.
  struct Large {
    uint64_t start, size;
    uint32_t pinned_units;
    Mark mark;
  };

  static uint64_t bit_of(uint64_t address) { return uint64_t{1} << (address / kUnit % 64); }

  bool holds(const Block& block, uint64_t address) const {
    return address - block.start < block.facts.size - allocator_.header_bytes;
  }
  Block small_block(uint64_t start, Marks* marks) const {
    Block block;
    block.start = start;
    block.facts = allocator_.facts_of(start);
    block.marks_ = marks;
    return block;
  }
  static Block large_block(Large& large);

  Block find_small(uint64_t address) const {
    uint64_t group = address % kSpanBytes / kGroupBytes;
    const uint64_t lowest = group - std::min(group, kLargeBytes / kGroupBytes);
    const auto starts_in = [&](uint64_t at) { return recent_marks_[at][0] | recent_marks_[at][1]; };
    uint64_t starts = starts_in(group) & (2 * bit_of(address) - 1);
    while (!starts && group > lowest) starts = starts_in(--group);
    if (!starts) return {};
    const uint64_t start = address - address % kSpanBytes + group * kGroupBytes +
                           (63 - __builtin_clzll(starts)) * kUnit;
    const Block block = small_block(start, &recent_marks_[group]);
    return holds(block, address) ? block : Block();
  }
  Block find_large(uint64_t address);
  void look_at(uint64_t span);
  void add_span(uint64_t span);
  void add_large(uint64_t start, BlockFacts facts);

  const Allocator& allocator_;
  AddressMap<Marks*> spans_;  // by its number plus 1
  std::vector<std::unique_ptr<Reservation>> memory_;
  std::deque<Large> large_;
  std::array<Large*, 256> recent_large_{};  // by address; it spares most searches
  uint64_t recent_span_ = UINT64_MAX;
  Marks* recent_marks_ = nullptr;
  bool is_whole_ = true;
};

}  // namespace pagescope::gc
