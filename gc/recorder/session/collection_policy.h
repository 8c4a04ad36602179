// Which of the program's own collections get a snapshot, under the triggers `gc` and `peak`.
#pragma once

#include <chrono>
#include <optional>

#include "base/memory_limit.h"
#include "base/settings.h"
#include "format/trigger.h"
#include "recorder/session/limit_watch.h"
#include "recorder/session/overhead_budget.h"
#include "recorder/session/peak_policy.h"

namespace pagescope::gc {

struct CollectionFacts {
  bool is_exact = false;  // a snapshot of it would be
  bool is_full = is_exact;
  uint64_t heap_bytes = 0, heap_limit = 0;  // if the heap has a limit of its own
  bool is_over = false;                     // so a snapshot would show only what it left
};

// Times are since profiling began.
class CollectionPolicy {
 public:
  explicit CollectionPolicy(const Settings& settings)
      : at_(settings.at), budget_(settings.budget) {}

  std::optional<format::Trigger> trigger_for(const CollectionFacts& collection, uint64_t rss,
                                             uint64_t now_us);
  void note_snapshot(format::Trigger trigger, std::chrono::microseconds cost, uint64_t now_us);
  bool is_near_limit() const { return limit_watch_.is_near(); }

 private:
  bool wants_peak(const CollectionFacts& collection, uint64_t now_us);

  const Triggers at_;
  const uint64_t memory_limit_ = memory_limit().limit;
  OverheadBudget budget_;
  PeakPolicy peak_;
  LimitWatch limit_watch_;
  uint64_t rss_ = 0;  // at the latest collection
  bool was_full_ = false;
  uint64_t heap_at_peak_ = 0, rss_at_peak_ = 0;
};

}  // namespace pagescope::gc
