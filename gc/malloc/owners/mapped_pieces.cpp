#include "malloc/owners/mapped_pieces.h"

#include "format/ledger.h"
#include "recorder/memory/budget.h"

namespace pagescope::gc {

MappedPieces::MappedPieces(const Residency& residency) {
  const auto add = [&](Range range, const Mapping& mapping) {
    is_whole_ = is_whole_ && has_room();
    if (is_whole_) pieces_.emplace(range.start, Piece{range, &mapping});
  };
  for (const Mapping& mapping : residency.mappings()) {
    if (mapping.claims.size() == 1 && mapping.claims.front().first == format::part::kMapped)
      add(mapping.range, mapping);
    if (mapping.kind == Mapping::Kind::anonymous)
      for (const Range range : residency.unclaimed_in(mapping)) add(range, mapping);
    if (mapping.kind == Mapping::Kind::vast) is_whole_ = false;
  }
}

bool MappedPieces::has_room() const {
  constexpr size_t kBytesEach = 96;
  return pieces_.size() * kBytesEach < budget::for_detail() / 4;
}

MappedPieces::Piece* MappedPieces::piece_at(uint64_t address) {
  auto after = pieces_.upper_bound(address);
  if (after == pieces_.begin()) return nullptr;
  Piece& piece = (--after)->second;
  return piece.range.contains(address) ? &piece : nullptr;
}

void MappedPieces::cut_at(uint64_t address) {
  Piece* piece = piece_at(address);
  if (!piece || piece->range.start == address || piece->owner || !has_room()) return;
  pieces_.emplace(address,
                  Piece{{address, piece->range.end}, piece->mapping, 0, piece->stack, false});
  piece->range.end = address;
}

MappedPieces::Piece* MappedPieces::find(uint64_t address) {
  Piece* piece = piece_at(address);
  // A file's mappings are never joined, and a sampled one's ends are known.
  if (!piece || address % kPage || piece->mapping->kind != Mapping::Kind::anonymous || piece->stack)
    return piece;
  cut_at(address);
  return piece_at(address);
}

}  // namespace pagescope::gc
