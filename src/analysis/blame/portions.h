// Splits a total in proportion to weights. Rounding is carried, so the parts add up exactly.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace pagescope {

// A sum of scaled samples, as a whole number.
inline uint64_t rounded(double sum) {
  return static_cast<uint64_t>(std::round(std::min(sum, 0x1p62)));
}

class Portions {
 public:
  Portions(uint64_t total, double all_weights) : total_(total), all_weights_(all_weights) {}

  uint64_t take(double weight) {
    if (weight <= 0) return 0;
    const uint64_t before = given_;
    served_ += weight;
    const uint64_t due = rounded(served_ / all_weights_ * static_cast<double>(total_));
    given_ = served_ >= all_weights_ ? total_ : std::min(due, total_);
    return given_ - before;
  }
  uint64_t given() const { return given_; }

 private:
  uint64_t total_;
  double all_weights_;
  double served_ = 0;
  uint64_t given_ = 0;
};

}  // namespace pagescope
