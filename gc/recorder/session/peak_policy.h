// Which of the program's own collections get a snapshot, so that the last is near the highest RSS.
#pragma once

#include <algorithm>
#include <cstdint>

namespace pagescope::gc {

class PeakPolicy {
 public:
  // Ask at every collection. Times are since profiling began.
  bool wants(uint64_t rss, uint64_t now_us) {
    highest_ = std::max(highest_, rss);
    if (!taken_rss_) return true;
    if (rss < highest_ - highest_ / 20) return false;
    // Each snapshot of a growing heap costs more than the one before, so with this spacing they
    // all add up to a few times the last.
    if (rss >= taken_rss_ + taken_rss_ / 5) return true;
    const uint64_t waited = now_us - taken_at_us_;
    if (waited < kCostSpacing * cost_us_) return false;
    // On a plateau the waits double, so that a month's run keeps a few dozen.
    return rss >= taken_rss_ + taken_rss_ / 50 || waited >= taken_at_us_;
  }

  void taken(uint64_t rss, uint64_t now_us, uint64_t cost_us) {
    taken_rss_ = std::max<uint64_t>(rss, 1);
    taken_at_us_ = now_us;
    cost_us_ = cost_us;
  }

 private:
  static constexpr uint64_t kCostSpacing = 50;  // at most 2% of the time

  uint64_t highest_ = 0;
  uint64_t taken_rss_ = 0;
  uint64_t taken_at_us_ = 0;
  uint64_t cost_us_ = 0;
};

}  // namespace pagescope::gc
