// A quick first test of whether a word can point into some ranges. It sometimes says yes wrongly.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <memory>

#include "recorder/ledger/residency.h"

namespace pagescope::gc {

class AddressFilter {
 public:
  void add(Range range) {
    const uint64_t first = range.start >> kShift;
    const uint64_t last = std::min((range.end - 1) >> kShift, first + kBits);
    for (uint64_t span = first; span <= last; ++span) (*bits_)[span % kBits] = true;
    bounds_ = {std::min(bounds_.start, range.start), std::max(bounds_.end, range.end)};
  }

  bool may_contain(uint64_t word) const {
    return bounds_.contains(word) && (*bits_)[(word >> kShift) % kBits];
  }

 private:
  static constexpr unsigned kShift = 18;
  static constexpr size_t kBits = 1U << 18;

  Range bounds_{UINT64_MAX, 0};
  std::unique_ptr<std::bitset<kBits>> bits_ = std::make_unique<std::bitset<kBits>>();
};

}  // namespace pagescope::gc
