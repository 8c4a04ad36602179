#include "malloc/owners/claims.h"

#include "malloc/blocks/census.h"

namespace pagescope::gc {
namespace {

using Mark = BlockIndex::Mark;

constexpr uint64_t kLeastToPostpone = 128U << 10;
constexpr uint64_t kPage = 4096, kLongestRun = 1U << 20;
constexpr uint64_t kGlanceBytes = 8192;

}  // namespace

Claims::Claims(Residency& residency, BlockIndex& index, MappedPieces& pieces, Accounts& accounts)
    : residency_(residency), index_(index), pieces_(pieces), accounts_(accounts) {
  pieces.for_each([&](const MappedPieces::Piece& piece) {
    filter_.add(piece.range);
    in_pieces_.add(piece.range);
  });
}

void Claims::reserve(uint64_t word) {
  if (const BlockIndex::Block block = index_.find(word)) {
    if (block.mark() == Mark::unclaimed) block.set(Mark::reserved);
  } else if (auto* piece = in_pieces_.may_contain(word) ? pieces_.find(word) : nullptr) {
    piece->is_reserved = true;
  }
}

bool Claims::is_unowned(uint64_t word) {
  if (const BlockIndex::Block block = index_.find(word)) return block.mark() != Mark::claimed;
  const auto* piece = in_pieces_.may_contain(word) ? pieces_.find(word) : nullptr;
  return piece && !piece->owner;
}

void Claims::claim_alone(const BlockIndex::Block& block) {
  if (block.mark() == Mark::claimed) return;
  block.set(Mark::claimed);
  const format::Blocks weight = weigh_block(block.start, block.facts, header_bytes_, residency_);
  accounts_.charge(owner_, block.start, weight);
  gain_.in_blocks += weight.resident;
  claimed_bytes_ += weight.bytes;
}

void Claims::claim_alone(MappedPieces::Piece& piece) {
  if (piece.owner) return;
  piece.owner = gain_.owner_of_mappings = accounts_.of_mappings(owner_, piece.mapping->name);
  const uint64_t resident = residency_.resident_of(*piece.mapping, piece.range);
  accounts_[piece.owner].blocks += {1, piece.range.size(), resident, 0};
  gain_.mapped += resident;
}

void Claims::claim_list(uint64_t first) {
  for (uint64_t next = first;; next = memory_.read<uint64_t>(next).value_or(0)) {
    const BlockIndex::Block block = index_.find(next);
    if (!block || block.mark() == Mark::claimed) return;
    claim_alone(block);
  }
}

// The first word of the next header belongs to the block too.
Range Claims::words_of(const BlockIndex::Block& block) const {
  return {block.start, block.start + block.facts.size - header_bytes_ / 2};
}

void Claims::push_large(Range range) {
  bool is_worth_scanning =
      !may_postpone || range.size() < kLeastToPostpone || postponed.size() >= most_waiting_ / 4;
  if (!is_worth_scanning) {
    read_pointers(residency_.first_scannable(range, kGlanceBytes), *first_words_,
                  [&](uint64_t /*address*/, uint64_t word) {
                    is_worth_scanning = is_worth_scanning || index_.find(word);
                  });
  }
  if (is_worth_scanning)
    large_.push_back(range);
  else
    postponed.push_back({range, owner_, object_});
}

void Claims::reach(uint64_t word, bool is_direct) {
  if (const BlockIndex::Block block = index_.find(word)) {
    if (block.mark() == Mark::claimed || (block.mark() == Mark::reserved && !is_direct)) return;
    claim_alone(block);
    if (small_.size() + large_.size() >= most_waiting_) {
      if (!deferred_) deferred_ = std::make_unique<PointerSet>();
      deferred_->insert(block.start);
    } else if (block.is_large()) {
      push_large(words_of(block));
    } else {
      small_.push_back(words_of(block));
    }
  } else if (auto* piece = in_pieces_.may_contain(word) ? pieces_.find(word) : nullptr) {
    if (piece->owner || (piece->is_reserved && !is_direct) || !claims_mappings) return;
    claim_alone(*piece);
    if (piece->mapping->may_hold_pointers) push_large(piece->range);
  }
}

void Claims::scan_small() {
  while (!small_.empty()) {
    const Range words = small_.back();
    small_.pop_back();
    for (uint64_t at = words.start; at < words.end; at += 8)
      if (const uint64_t word = load(at); filter_.may_contain(word)) reach(word, false);
  }
}

// A part at a time, so that a long array of pointers does not fill the lists.
void Claims::scan_large() {
  Range& rest = large_.back();
  const Range next = residency_.first_scannable(rest, sizeof(Words));
  rest.start = next.size() ? next.end : rest.end;
  if (!rest.size()) large_.pop_back();
  read_pointers(next, *block_words_, [&](uint64_t, uint64_t word) {
    reach(word, false);
    scan_small();  // while it is in the cache
  });
}

void Claims::drain() {
  const auto empty_lists = [&] {
    scan_small();
    while (!large_.empty()) scan_large();
  };
  empty_lists();
  while (const std::unique_ptr<PointerSet> deferred = std::move(deferred_)) {
    deferred->for_each([&](uint64_t start) {
      if (const BlockIndex::Block block = index_.find(start))
        (block.is_large() ? large_ : small_).push_back(words_of(block));
      empty_lists();
    });
  }
}

void Claims::claim(uint64_t word) {
  reach(word, true);
  drain();
}

void Claims::claim_all_new_since_ledger() {
  Residency now;
  std::vector<Range> ours = own_mappings();
  std::sort(ours.begin(), ours.end(), [](Range a, Range b) { return a.start < b.start; });
  const auto own_stack = reinterpret_cast<uint64_t>(__builtin_frame_address(0));
  for (const Mapping& mapping : now.mappings()) {
    if (mapping.range.contains(own_stack)) continue;
    for (Range rest = mapping.range, run; (run = now.first_scannable(rest, kLongestRun)).size();
         rest.start = run.end)
      for (Range page; (page = {run.start, run.start + kPage}).start < run.end;
           run.start = page.end)
        if (!residency_.first_scannable(page, 1).size() && !is_inside(ours, page.start))
          read_pointers(page, *root_words_,
                        [&](uint64_t /*address*/, uint64_t word) { claim(word); });
  }
}

void Claims::claim_all_in(const BlockIndex::Block& small) {
  small_.push_back(words_of(small));
  drain();
}

void Claims::claim_all_from(Range words) {
  for_each_pointer(words, [&](uint64_t /*address*/, uint64_t word) { claim(word); });
}

}  // namespace pagescope::gc
