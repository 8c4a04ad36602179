#include "query/history.h"

#include "analysis/verdict/growth_blame.h"
#include "base/error.h"

namespace pagescope {

namespace {

std::vector<TimePoint> time_points_of(const Capture& capture) {
  std::vector<TimePoint> points;
  const std::vector<SnapshotEntry>& entries = capture.snapshots();
  for (size_t index = 0; index < entries.size(); ++index)
    if (!entries[index].damage) points.push_back(point_of(index, entries[index].commit));
  return points;
}

}  // namespace

bool has_timeline(const Capture& capture) {
  if (follow_program(time_points_of(capture))) return true;
  const auto collections = capture.collections();
  return !collections.records.empty() || collections.damage;
}

Timeline timeline_without_growth(const Capture& capture) {
  Timeline timeline;
  timeline.points = time_points_of(capture);
  auto [collections, damage] = capture.collections();
  if (damage) timeline.warnings.push_back(*damage);
  timeline.collections = std::move(collections);
  timeline.pauses = pauses_of(timeline.collections);
  return timeline;
}

Timeline timeline_of(const Capture& capture) {
  Timeline timeline = timeline_without_growth(capture);
  GrowthSearch search;
  GrowthSearch native_search;
  for (const TimePoint& point : points_for_growth(timeline.points)) {
    try {
      const Snapshot snapshot = capture.load(point.index);
      search.add(point, usage_by_type(snapshot));
      if (snapshot.native && !snapshot.native->owners.empty())
        native_search.add(point, outside_heap(native_usage_of(snapshot)));
    } catch (const Damaged&) {
      timeline.warnings.push_back("snapshot " + std::to_string(point.index) +
                                  " is damaged, so the search for growing types leaves it out");
    }
  }
  std::move(search).finish(timeline);
  std::move(native_search).finish(timeline);
  blame_growth(timeline.growing, [&](size_t index) { return capture.load(index); });
  return timeline;
}

std::optional<format::EarlyLedger> ledger_after_snapshots(const Capture& capture) {
  std::optional<format::EarlyLedger> last = capture.last_early_ledger();
  for (size_t index = capture.snapshot_count(); last && index-- > 0;)
    if (capture.snapshot(index).commit.time_us >= last->time_us) return std::nullopt;
  return last;
}

}  // namespace pagescope
