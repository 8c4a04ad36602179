// Which collections get a snapshot under `gc`, so that all of them take a set share of the time.
#pragma once

#include <algorithm>
#include <cstdint>

namespace pagescope::gc {

class OverheadBudget {
 public:
  explicit OverheadBudget(double share) : share_(share) {}

  bool allows(uint64_t now_us, bool is_exact) const {
    // An exact snapshot is worth more, so it may borrow a little. That also gives a short run
    // enough snapshots for a trend.
    return share_ >= 1 ||
           static_cast<double>(now_us) + (is_exact ? kCreditUs / share_ : 0) >= paid_off_at_us_;
  }

  void spend(uint64_t now_us, uint64_t cost_us) {
    paid_off_at_us_ =
        std::max(paid_off_at_us_, static_cast<double>(now_us - std::min(now_us, cost_us))) +
        static_cast<double>(cost_us) / share_;
  }

 private:
  static constexpr double kCreditUs = 100'000;

  double share_;
  double paid_off_at_us_ = 0;
};

}  // namespace pagescope::gc
