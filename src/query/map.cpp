#include "query/map.h"

#include "analysis/pages/ledger.h"
#include "base/error.h"
#include "query/reports.h"
#include "query/time_samples.h"

namespace pagescope {

namespace {

constexpr size_t kFileBytes = 18U << 20;   // for data, which leaves room for the viewer itself
constexpr size_t kChosenRoom = 24U << 20;  // before compression
constexpr size_t kOtherRoom = 3U << 20;
constexpr size_t kMostOtherSnapshots = 12;
constexpr size_t kMostRows = 5000;

PackedSnapshot pack(const Capture& capture, size_t index, size_t room, size_t limit,
                    MapHistory& history) {
  const Snapshot snapshot = capture.load(index, Detail::slots);
  Report report = make_report(capture, index, snapshot, kMostRows);
  history.add_lists(report);
  return pack_snapshot(std::move(report), snapshot, room, limit);
}

MapHistory history_of(const Capture& capture) {
  MapHistory history{capture.process(), timeline_of(capture)};
  for (const TimePoint& point : history.timeline.points) {
    Breakdown& parts = history.moments[point.index].parts;
    if (const auto& ledger = capture.snapshot(point.index).commit.ledger)
      for (const format::Amount& part : known_parts(*ledger)) parts[part.key] = part.value;
  }
  return history;
}

// The peak first, then even steps back from the last.
std::vector<size_t> other_snapshots(const Capture& capture) {
  const size_t count = capture.snapshot_count();
  std::vector<size_t> indices{capture.choose_peak()};
  const size_t steps = std::min(count, kMostOtherSnapshots) - 1;
  for (size_t step = 0; step <= steps && steps; ++step)
    indices.push_back((count - 1) * (steps - step) / steps);
  return indices;
}

}  // namespace

MapSource load_for_map(const Capture& capture, size_t chosen, size_t captures) {
  const size_t limit = kFileBytes / captures;
  MapSource source{capture.path(),        capture.snapshot_count(), chosen, {},
                   capture.choose_peak(), history_of(capture)};
  source.snapshots[chosen] = pack(capture, chosen, kChosenRoom, limit * 3 / 4, source.history);
  TimeProfile time;
  add_time_samples(time, capture);
  if (!time.mode.empty()) source.time = pack_time(time, limit / 8);
  size_t used = source.snapshots[chosen].size() + source.time.size();
  for (const size_t index : other_snapshots(capture)) {
    if (source.snapshots.count(index)) continue;
    try {
      PackedSnapshot other = pack(capture, index, kOtherRoom, limit / 4, source.history);
      if ((used += other.size()) > limit) break;
      source.snapshots[index] = std::move(other);
    } catch (const Damaged&) {
      continue;  // the note on how many snapshots the page has covers it
    }
  }
  return source;
}

}  // namespace pagescope
