#include "recorder/session/collection_policy.h"

#include <algorithm>

namespace pagescope::gc {

using format::Trigger;

bool CollectionPolicy::wants_peak(const CollectionFacts& collection, uint64_t now_us) {
  const auto share = [](uint64_t used, uint64_t limit) {
    return limit ? static_cast<double>(used) / static_cast<double>(limit) : 0;
  };
  limit_watch_.look(
      std::max(share(rss_, memory_limit_), share(collection.heap_bytes, collection.heap_limit)));
  was_full_ = collection.is_full;
  // If the collection emptied the heap, RSS has yet to fall, and the earlier snapshot says more
  // about it. That holds until RSS has grown by more than the heap has lost.
  const uint64_t lost = heap_at_peak_ - std::min(heap_at_peak_, collection.heap_bytes);
  const bool may_be_peak = !collection.is_over || lost <= heap_at_peak_ / 5 ||
                           rss_ >= rss_at_peak_ + std::max(rss_at_peak_ / 5, lost);
  return (may_be_peak && peak_.wants(rss_, now_us)) || limit_watch_.wants_snapshot(was_full_);
}

std::optional<Trigger> CollectionPolicy::trigger_for(const CollectionFacts& collection,
                                                     uint64_t rss, uint64_t now_us) {
  rss_ = rss;
  if (at_.peak && wants_peak(collection, now_us)) {
    heap_at_peak_ = collection.heap_bytes;
    rss_at_peak_ = rss;
    return Trigger::peak;
  }
  if (at_.gc && budget_.allows(now_us, collection.is_exact)) return Trigger::gc;
  return std::nullopt;
}

void CollectionPolicy::note_snapshot(Trigger trigger, std::chrono::microseconds cost,
                                     uint64_t now_us) {
  if (trigger == Trigger::gc) budget_.spend(now_us, cost.count());
  if (trigger != Trigger::peak) return;
  peak_.taken(rss_, now_us, cost.count());
  limit_watch_.taken(was_full_);
}

}  // namespace pagescope::gc
