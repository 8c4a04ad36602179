// doc/reading-a-report.md states these rules. Change both together.
#include "analysis/timeline.h"

#include <algorithm>
#include <map>

#include "analysis/ledger.h"
#include "analysis/types.h"
#include "capture/errors.h"

namespace pagescope {
namespace {

namespace part = format::part;
using Reading = Growth::Reading;
using Series = std::vector<Reading>;

constexpr size_t kFewestSnapshots = 3;
constexpr size_t kMostDecoded = 8;
constexpr size_t kEnoughExact = 4;
constexpr Bytes kLeastRise = Bytes{4} << 20;
constexpr double kLeastShareOfRise = 0.10;  // of the first figure
constexpr double kLeastShareOfStep = 0.02;  // of the rise; a smaller step is level
constexpr double kMostShareOfFall = 0.10;   // of the rise, below the highest figure so far

TimePoint point_of(size_t index, const format::Commit& commit) {
  TimePoint point{index, commit.time_us, commit.trigger, commit.exact, rss_of(commit), {}, {}};
  if (!commit.ledger) return point;
  const std::vector<format::Amount> parts = known_parts(*commit.ledger);
  if (const auto live = find_amount(parts, part::kLive))
    point.live_bytes =
        live->value + find_amount(parts, part::kLarge).value_or(format::Amount{}).value;
  if (const auto waste = find_amount(parts, part::kWaste)) point.waste_bytes = waste->value;
  return point;
}

Pauses pauses_of(const std::vector<format::Collection>& collections) {
  Pauses pauses;
  for (const format::Collection& collection : collections) {
    ++pauses.count;
    pauses.full += collection.full;
    pauses.pause_us += collection.pause_us;
    pauses.longest_pause_us = std::max(pauses.longest_pause_us, collection.pause_us);
  }
  return pauses;
}

// One from each equal stretch of the snapshots: its last exact one, else its last.
std::vector<size_t> snapshots_to_decode(const std::vector<TimePoint>& points) {
  const size_t stretches = std::min(points.size(), kMostDecoded);
  std::vector<const TimePoint*> chosen(stretches);
  for (size_t i = 0; i < points.size(); ++i) {
    const TimePoint*& best = chosen[i * stretches / points.size()];
    if (!best || points[i].exact || !best->exact) best = &points[i];
  }
  size_t exact_ahead = 0;
  for (const TimePoint* point : chosen) exact_ahead += point->exact;
  const bool enough_exact = exact_ahead >= kEnoughExact;
  std::vector<size_t> indices;
  for (const TimePoint* point : chosen) {
    if (point->exact || !enough_exact || exact_ahead == 0) indices.push_back(point->index);
    exact_ahead -= point->exact;
  }
  return indices;
}

bool rises_steadily(const Series& series, Bytes Reading::*figure) {
  const Bytes first = series.front().*figure;
  const Bytes last = series.back().*figure;
  if (last < first + kLeastRise) return false;
  const auto rise = static_cast<double>(last - first);
  if (rise < kLeastShareOfRise * static_cast<double>(first)) return false;
  auto highest = static_cast<double>(first);
  size_t steps_up = 0;
  for (size_t i = 1; i < series.size(); ++i) {
    const auto bytes = static_cast<double>(series[i].*figure);
    if (highest - bytes > kMostShareOfFall * rise) return false;
    steps_up += bytes - highest >= kLeastShareOfStep * rise;
    highest = std::max(highest, bytes);
  }
  return 2 * steps_up > series.size() - 1;
}

std::optional<Growth> growth_in(const std::string& name, Series series, const Capture& capture) {
  // The time before a type's first object says nothing of it.
  while (series.size() > 1 && series[0].live_bytes == 0 && series[1].live_bytes == 0)
    series.erase(series.begin());
  const auto commit_of = [&](const Reading& reading) -> const format::Commit& {
    return capture.snapshot(reading.index).commit;
  };
  for (; series.size() >= kFewestSnapshots; series.pop_back()) {
    const bool leak = rises_steadily(series, &Reading::live_bytes);
    if (leak || rises_steadily(series, &Reading::pinned_bytes)) {
      const bool exact = std::all_of(series.begin(), series.end(),
                                     [&](const Reading& each) { return commit_of(each).exact; });
      return Growth{name, leak, exact, series.front(), series.back()};
    }
    // What leaked inside a function has been dropped by the time of the exit.
    if (commit_of(series.back()).trigger != "exit") break;
  }
  return std::nullopt;
}

Bytes rise_of(const Growth& growth) {
  return growth.leak ? growth.last.live_bytes - growth.first.live_bytes
                     : growth.last.pinned_bytes - growth.first.pinned_bytes;
}

void find_growth(const Capture& capture, Timeline& timeline) {
  if (timeline.points.size() < kFewestSnapshots) return;
  std::map<std::string, Series> by_name;
  Series zeros;  // of a type that has not been seen yet
  for (const size_t index : snapshots_to_decode(timeline.points)) {
    std::vector<TypeUsage> types;
    try {
      types = usage_by_type(capture.load(index));
    } catch (const Damaged&) {
      timeline.warnings.push_back("snapshot " + std::to_string(index) +
                                  " is damaged, so the search for growing types leaves it out");
      continue;
    }
    zeros.push_back({index, 0, 0});
    for (auto& [name, series] : by_name) series.push_back(zeros.back());
    for (const TypeUsage& type : types) {
      Reading& reading = by_name.try_emplace(type.name, zeros).first->second.back();
      reading.live_bytes += type.live_bytes;
      reading.pinned_bytes += type.pinned_bytes;
    }
  }
  timeline.growth_judged = zeros.size() >= kFewestSnapshots;
  for (auto& [name, series] : by_name)
    if (auto growth = growth_in(name, std::move(series), capture))
      timeline.growing.push_back(std::move(*growth));
  std::stable_sort(timeline.growing.begin(), timeline.growing.end(),
                   [](const Growth& a, const Growth& b) { return rise_of(a) > rise_of(b); });
}

}  // namespace

bool has_timeline(const Capture& capture) {
  size_t along_the_way = 0;
  for (const SnapshotEntry& entry : capture.snapshots())
    along_the_way +=
        !entry.damage && entry.commit.trigger != "peak" && entry.commit.trigger != "exit";
  if (along_the_way >= kFewestSnapshots) return true;
  const auto collections = capture.collections();
  return !collections.records.empty() || collections.damage;
}

std::vector<TimePoint> time_points_of(const Capture& capture) {
  std::vector<TimePoint> points;
  const std::vector<SnapshotEntry>& entries = capture.snapshots();
  for (size_t index = 0; index < entries.size(); ++index)
    if (!entries[index].damage) points.push_back(point_of(index, entries[index].commit));
  return points;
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
  find_growth(capture, timeline);
  return timeline;
}

std::optional<format::EarlyLedger> ledger_after_snapshots(const Capture& capture) {
  std::optional<format::EarlyLedger> last = capture.last_early_ledger();
  for (size_t index = capture.snapshot_count(); last && index-- > 0;)
    if (capture.snapshot(index).commit.time_us >= last->time_us) return std::nullopt;
  return last;
}

}  // namespace pagescope
