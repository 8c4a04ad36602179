// Which of the program's own collections get a snapshot, so that the last is near the highest RSS.
// Only that one is reported, so all of them together have a budget.
#pragma once

#include <algorithm>
#include <cstdint>

namespace pagescope::gc {

class PeakPolicy {
 public:
  // Ask at every collection. Times are since profiling began.
  bool wants(uint64_t rss, uint64_t now_us) {
    highest_ = std::max(highest_, rss);
    is_overdrawing_ = false;
    if (rss >= level_ + level_ / 50) {
      level_ = rss;
      level_since_us_ = now_us;
    }
    if (!taken_rss_) return true;
    if (rss < highest_ - highest_ / 20) return false;
    const bool has_grown = rss >= taken_rss_ + std::max(taken_rss_ / 5, kLeastGrowthBytes);
    const uint64_t fixed = std::min(first_rss_, kMostFixedBytes);
    if (has_grown && rss >= fixed + kForcedGrowth * (taken_rss_ - std::min(taken_rss_, fixed)))
      return true;
    if (!can_afford(rss, now_us)) return is_overdrawing_ = has_grown && may_overdraw(rss, now_us);
    if (has_grown) return true;
    const uint64_t waited = now_us - taken_at_us_;
    if (waited < kCostSpacing * cost_us_) return false;
    // On a plateau the waits double, so that a month's run keeps a few dozen.
    return rss >= taken_rss_ + taken_rss_ / 50 || waited >= taken_at_us_;
  }

  void taken(uint64_t rss, uint64_t now_us, uint64_t cost_us) {
    taken_rss_ = std::max<uint64_t>(rss, 1);
    if (!first_rss_) first_rss_ = taken_rss_;
    if (is_overdrawing_) {
      overdrawn_at_rss_ = rss;
      overdrawn_at_us_ = now_us;
    }
    taken_at_us_ = now_us;
    cost_us_ = cost_us;
    spent_us_ += cost_us;
  }

 private:
  // Half of the least that a report would blame anything for.
  static constexpr uint64_t kLeastGrowthBytes = 32U << 20;
  // Once RSS has grown by this factor, a snapshot is taken whatever it costs, or the last one would
  // say little about the peak. Together, such snapshots cost at most 1.5 times the last of them.
  static constexpr uint64_t kForcedGrowth = 3;
  // That factor applies to what the program has added. Up to this much of the first snapshot's RSS
  // is taken to be the runtime's own.
  static constexpr uint64_t kMostFixedBytes = 320U << 20;
  static constexpr uint64_t kCostSpacing = 50;  // at most 2% of the time
  // A run that is too short to earn a budget still gets its answer.
  static constexpr double kLeastBudgetUs = 500'000;
  static constexpr double kShareOfTime = 0.02;
  // About what the kernel alone takes to give a program that memory.
  static constexpr double kUsPerByteGrown = 250.0 / (1U << 20);

  bool can_afford(uint64_t rss, uint64_t now_us) const {
    const auto real = [](uint64_t number) { return static_cast<double>(number); };
    const double earned = kShareOfTime * real(now_us) +
                          kUsPerByteGrown * real(highest_ - std::min(highest_, first_rss_));
    const double expected = real(cost_us_) * real(rss) / real(taken_rss_);
    return real(spent_us_) + expected <= std::max(kLeastBudgetUs, earned);
  }

  // Once RSS has stopped rising, this snapshot is likely to be the last, so it is taken even if
  // those on the way up have spent the budget. To do that again, RSS or the time must have doubled.
  bool may_overdraw(uint64_t rss, uint64_t now_us) const {
    return now_us - level_since_us_ >= now_us / 10 &&
           (rss >= 2 * overdrawn_at_rss_ || now_us >= 2 * overdrawn_at_us_);
  }

  uint64_t highest_ = 0;
  uint64_t level_ = 0, level_since_us_ = 0;  // RSS has stayed below 102% of it
  bool is_overdrawing_ = false;
  uint64_t overdrawn_at_rss_ = 0, overdrawn_at_us_ = 0;
  uint64_t first_rss_ = 0, taken_rss_ = 0;
  uint64_t taken_at_us_ = 0;
  uint64_t cost_us_ = 0, spent_us_ = 0;
};

}  // namespace pagescope::gc
