// doc/reading-a-report.md states these rules. Change both together.
#include "analysis/verdict/timeline.h"

#include <algorithm>
#include <map>

#include "analysis/blame/types.h"
#include "analysis/pages/ledger.h"

namespace pagescope {
namespace {

namespace part = format::part;
using format::Trigger;
using Reading = Growth::Reading;
using Series = std::vector<Reading>;

constexpr size_t kFewestSnapshots = 3;
constexpr size_t kMostDecoded = 8;
constexpr size_t kEnoughExact = 4;
constexpr Bytes kLeastRise = Bytes{4} << 20;
constexpr double kLeastShareOfRise = 0.10;  // of the first figure
constexpr double kLeastShareOfStep = 0.02;  // of the rise; a smaller step is level
constexpr double kMostShareOfFall = 0.10;   // of the rise, below the highest figure so far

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

std::optional<Growth> growth_in(const std::string& name, Series series,
                                const std::map<size_t, TimePoint>& points) {
  // The time before a type's first object says nothing of it.
  while (series.size() > 1 && series[0].live_bytes == 0 && series[1].live_bytes == 0)
    series.erase(series.begin());
  for (; series.size() >= kFewestSnapshots; series.pop_back()) {
    const bool leak = rises_steadily(series, &Reading::live_bytes);
    if (leak || rises_steadily(series, &Reading::pinned_bytes)) {
      const bool exact = std::all_of(series.begin(), series.end(), [&](const Reading& each) {
        return points.at(each.index).exact;
      });
      return Growth{name, leak, exact, series.front(), series.back()};
    }
    // What leaked inside a function has been dropped by the time of the exit.
    if (format::trigger_named(points.at(series.back().index).trigger) != Trigger::exit) break;
  }
  return std::nullopt;
}

Bytes rise_of(const Growth& growth) {
  return growth.leak ? growth.last.live_bytes - growth.first.live_bytes
                     : growth.last.pinned_bytes - growth.first.pinned_bytes;
}

}  // namespace

TimePoint point_of(size_t index, const format::Commit& commit) {
  TimePoint point{index, commit.time_us, commit.trigger, commit.exact, rss_of(commit), {}, {}};
  if (!commit.ledger) return point;
  const std::vector<format::Amount> parts = known_parts(*commit.ledger);
  if (const auto live = find_amount(parts, part::kLive))
    point.live_bytes =
        live->value + find_amount(parts, part::kLarge).value_or(format::Amount{}).value;
  if (const auto waste = find_amount(parts, part::kWaste)) point.waste_bytes = waste->value;
  if (const auto used = find_amount(parts, part::kMallocUsed)) point.malloc_bytes = used->value;
  if (const auto mapped = find_amount(parts, part::kMapped)) point.mapped_bytes = mapped->value;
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
std::vector<TimePoint> points_for_growth(const std::vector<TimePoint>& points) {
  if (points.size() < kFewestSnapshots) return {};
  const size_t stretches = std::min(points.size(), kMostDecoded);
  std::vector<const TimePoint*> chosen(stretches);
  for (size_t i = 0; i < points.size(); ++i) {
    const TimePoint*& best = chosen[i * stretches / points.size()];
    if (!best || points[i].exact || !best->exact) best = &points[i];
  }
  size_t exact_ahead = 0;
  for (const TimePoint* point : chosen) exact_ahead += point->exact;
  const bool enough_exact = exact_ahead >= kEnoughExact;
  std::vector<TimePoint> wanted;
  for (const TimePoint* point : chosen) {
    if (point->exact || !enough_exact || exact_ahead == 0) wanted.push_back(*point);
    exact_ahead -= point->exact;
  }
  return wanted;
}

bool follow_program(const std::vector<TimePoint>& points) {
  size_t along_the_way = 0;
  for (const TimePoint& point : points) {
    const Trigger trigger = format::trigger_named(point.trigger);
    along_the_way += trigger != Trigger::peak && trigger != Trigger::exit;
  }
  return along_the_way >= kFewestSnapshots;
}

void GrowthSearch::add(const TimePoint& point, const std::vector<TypeUsage>& types) {
  points_[point.index] = point;
  zeros_.push_back({point.index, 0, 0});
  for (auto& [name, series] : by_name_) series.push_back(zeros_.back());
  for (const TypeUsage& type : types) {
    Reading& reading = by_name_.try_emplace(type.name, zeros_).first->second.back();
    reading.live_bytes += type.live_bytes;
    reading.pinned_bytes += type.pinned_bytes;
  }
}

void GrowthSearch::add(const TimePoint& point, const std::vector<OwnerUsage>& owners) {
  is_of_owners_ = true;
  std::vector<TypeUsage> like_types(owners.size());
  for (size_t index = 0; index < owners.size(); ++index) {
    like_types[index].name = label_of(owners[index]);
    like_types[index].live_bytes = owners[index].blocks.resident;
  }
  add(point, like_types);
}

void GrowthSearch::finish(Timeline& timeline) && {
  timeline.growth_judged |= zeros_.size() >= kFewestSnapshots;
  for (auto& [name, series] : by_name_)
    if (auto growth = growth_in(name, std::move(series), points_))
      timeline.growing.emplace_back(std::move(*growth)).is_native = is_of_owners_;
  std::stable_sort(timeline.growing.begin(), timeline.growing.end(),
                   [](const Growth& a, const Growth& b) { return rise_of(a) > rise_of(b); });
}

}  // namespace pagescope
