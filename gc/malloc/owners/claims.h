// Gives each block and mapping to the first owner that reaches it, directly or through other
// blocks. Any word that looks like a pointer is taken for one.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "malloc/blocks/address_filter.h"
#include "malloc/blocks/block_index.h"
#include "malloc/owners/accounts.h"
#include "malloc/owners/mapped_pieces.h"
#include "malloc/owners/offers.h"
#include "recorder/ledger/own_address_space.h"
#include "recorder/memory/prefetch.h"

namespace pagescope::gc {

// malloc must stay locked while it is used.
class Claims {
 public:
  // The resident bytes that a claim added.
  struct Gain {
    uint64_t in_blocks = 0, mapped = 0;
    uint32_t owner_of_mappings = 0;
  };
  // A large block or mapping that has yet to be looked into.
  struct Postponed {
    Range range;
    uint32_t owner;
    uint64_t object;
  };

  Claims(Residency& residency, BlockIndex& index, MappedPieces& pieces, Accounts& accounts);

  // Keeps what `word` points to from being reached through other blocks.
  void reserve(uint64_t word);
  bool is_unowned(uint64_t word);

  // The claims below are charged to the owner, and perhaps the object, of the latest begin().
  void begin(uint32_t owner, uint64_t object = 0) { owner_ = owner, object_ = object, gain_ = {}; }
  void claim(uint64_t word);
  void claim_all_from(Range words);
  void claim_all_in(const BlockIndex::Block& small);
  // From the pages that have become resident since the ledger was drawn up.
  void claim_all_new_since_ledger();
  // These claim a block or mapping without following the pointers in it.
  void claim_alone(const BlockIndex::Block& block);
  void claim_alone(MappedPieces::Piece& piece);
  void claim_list(uint64_t first);  // of blocks that each start with a pointer to the next
  const Gain& gain() const { return gain_; }

  // Calls visit(address, word) for each resident word of the range that may point to something.
  template <class Visit>
  void for_each_pointer(Range range, Visit visit) {
    for (Range next; (next = residency_.first_scannable(range, sizeof(Words))).size();
         range.start = next.end)
      read_pointers(next, *root_words_, visit);
  }

  // Of blocks.
  uint64_t claimed_bytes() const { return claimed_bytes_; }
  // Plain data is most of what is large, so such a block waits here if its start has no pointers.
  std::deque<Postponed> postponed;
  bool may_postpone = true, claims_mappings = true;

 private:
  static constexpr size_t kAhead = 8;
  using Words = std::array<uint64_t, 4096>;

  template <class Visit>
  void read_pointers(Range range, Words& words, Visit visit) {
    const uint64_t start = range.start + -range.start % 8;
    const size_t count = start < range.end ? memory_.read(start, &words, range.end - start) / 8 : 0;
    for (size_t index = 0; index < count; ++index) {
      if (!filter_.may_contain(words[index])) continue;
      if (index + kAhead < count) prefetch(words[index + kAhead] - 8);
      visit(start + index * 8, words[index]);
    }
  }

  Range words_of(const BlockIndex::Block& block) const;
  void reach(uint64_t word, bool is_direct);
  void push_large(Range range);
  void scan_small();
  void scan_large();
  void drain();

  Residency& residency_;
  BlockIndex& index_;
  MappedPieces& pieces_;
  Accounts& accounts_;
  const uint64_t header_bytes_ = allocator().header_bytes;
  const OwnAddressSpace memory_;
  AddressFilter& filter_ = index_.filter;  // with the pieces added
  AddressFilter in_pieces_;
  const std::unique_ptr<Words> root_words_ = std::make_unique<Words>();
  const std::unique_ptr<Words> block_words_ = std::make_unique<Words>();
  const std::unique_ptr<Words> first_words_ = std::make_unique<Words>();

  // Claimed, and not yet looked into. Small blocks can be read in place. Anything else may be
  // unmapped or protected at any moment, so it is read through the kernel.
  std::deque<Range> small_, large_;
  std::unique_ptr<PointerSet> deferred_;  // blocks that the two had no room for
  const size_t most_waiting_ = budget::for_detail() / 8 / sizeof(Range);

  uint32_t owner_ = 0;
  uint64_t object_ = 0;
  Gain gain_;
  uint64_t claimed_bytes_ = 0;
};

}  // namespace pagescope::gc
