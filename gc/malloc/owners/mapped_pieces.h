// The memory that the program mapped itself: files, and what no heap, stack or library accounts
// for. The kernel joins neighbouring mappings, so they are cut apart again where there are signs of
// a seam.
#pragma once

#include <cstdint>
#include <map>

#include "recorder/ledger/residency.h"

namespace pagescope::gc {

class MappedPieces {
 public:
  struct Piece {
    Range range;
    const Mapping* mapping;
    uint32_t owner = 0, stack = 0;
    bool is_reserved = false;  // for a root that points straight to it
  };

  explicit MappedPieces(const Residency& residency);

  // The piece that `address` is in, or null. If that is the start of a page, and the piece has no
  // owner, it is taken for the start of a mapping.
  Piece* find(uint64_t address);

  // Cuts at the pages on which `range` starts and ends, and visits the pieces between.
  template <class Visit>
  void for_each_in(Range range, Visit visit) {
    const uint64_t start = range.start - range.start % kPage;
    const uint64_t end = range.end + -range.end % kPage;
    cut_at(start);
    cut_at(end);
    for (auto next = pieces_.lower_bound(start); next != pieces_.end() && next->first < end; ++next)
      visit(next->second);
  }
  template <class Visit>
  void for_each(Visit visit) {
    for (auto& [start, piece] : pieces_) visit(piece);
  }

  // False if some did not fit the budget.
  bool is_whole() const { return is_whole_; }

 private:
  static constexpr uint64_t kPage = 4096;

  Piece* piece_at(uint64_t address);
  void cut_at(uint64_t address);
  bool has_room() const;

  std::map<uint64_t, Piece> pieces_;
  bool is_whole_ = true;
};

}  // namespace pagescope::gc
