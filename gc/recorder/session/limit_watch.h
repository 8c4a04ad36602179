// The run that matters most is the one that runs out of memory. As a limit comes near, the default
// run takes its snapshots closer together, and samples allocations so that they have a line.
#pragma once

#include <algorithm>
#include <array>

namespace pagescope::gc {

class LimitWatch {
 public:
  // At every collection. `fullness` is the share of the tightest limit that is in use.
  void look(double fullness) {
    const double growth = latest_ > 0 ? std::clamp(fullness / latest_, 1.0, 2.0) : 1;
    latest_ = fullness;
    // A heap that doubles between collections leaves few chances, and the last may be too late.
    is_near_ = fullness >= 0.5 || fullness * growth * growth * growth >= 1;
  }

  bool is_near() const { return is_near_; }

  // Full and partial collections each remember their own fullest snapshot, so that garbage which a
  // partial one left cannot hide a later leak.
  bool wants_snapshot(bool was_full) const {
    return is_near_ && latest_ >= taken_at_[was_full] + kStep;
  }
  void taken(bool was_full) { taken_at_[was_full] = std::max(taken_at_[was_full], latest_); }

 private:
  static constexpr double kStep = 0.05;

  double latest_ = 0;
  bool is_near_ = false;
  std::array<double, 2> taken_at_{};
};

}  // namespace pagescope::gc
