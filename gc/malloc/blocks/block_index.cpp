#include "malloc/blocks/block_index.h"

#include <algorithm>

namespace pagescope::gc {

BlockIndex::~BlockIndex() {
  for (const auto& piece : memory_) budget::in_bitmaps -= piece->charged();
}

void BlockIndex::look_at(uint64_t span) {
  Marks* const* known = spans_.find(span + 1);
  recent_span_ = span;
  recent_marks_ = known ? *known : nullptr;
}

void BlockIndex::add_span(uint64_t span) {
  constexpr size_t kSpansPerPiece = 64;
  constexpr size_t kMarkBytes = kSpanBytes / kGroupBytes * sizeof(Marks);
  look_at(span);
  if (recent_marks_ || !(is_whole_ = is_whole_ && !budget::is_spent())) return;
  filter.add({span * kSpanBytes, (span + 1) * kSpanBytes});
  const size_t index = spans_.size() % kSpansPerPiece;
  if (index == 0) memory_.push_back(std::make_unique<Reservation>(kMarkBytes * kSpansPerPiece));
  memory_.back()->charge(kMarkBytes);
  budget::in_bitmaps += kMarkBytes;
  recent_marks_ = spans_[span + 1] =
      reinterpret_cast<Marks*>(memory_.back()->data() + index * kMarkBytes);
}

void BlockIndex::add_large(uint64_t start, BlockFacts facts) {
  if (!(is_whole_ = is_whole_ && !budget::is_spent())) return;
  const auto pinned = static_cast<uint32_t>(std::min<uint64_t>(facts.pinned / kUnit, UINT32_MAX));
  filter.add({start, start + facts.size});
  large_.push_back({start, facts.size, pinned, Mark::unclaimed});
}

bool BlockIndex::seal() {
  std::sort(large_.begin(), large_.end(),
            [](const Large& a, const Large& b) { return a.start < b.start; });
  return is_whole_;
}

BlockIndex::Block BlockIndex::large_block(Large& large) {
  Block block;
  block.start = large.start;
  block.facts = {large.size, large.pinned_units * kUnit};
  block.large_ = &large;
  return block;
}

BlockIndex::Block BlockIndex::find_large(uint64_t address) {
  Large*& recent = recent_large_[address / kLargeBytes % recent_large_.size()];
  if (!recent || !holds(large_block(*recent), address)) {
    const auto after = std::partition_point(large_.begin(), large_.end(),
                                            [&](const Large& one) { return one.start <= address; });
    if (after == large_.begin()) return {};
    recent = &after[-1];
  }
  const Block block = large_block(*recent);
  return holds(block, address) ? block : Block();
}

}  // namespace pagescope::gc
