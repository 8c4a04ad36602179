#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "report/text/time_text.h"
#include "text/units.h"

namespace pagescope {
namespace {

constexpr size_t kMostCells = 32;
constexpr size_t kGrowingOnOneScreen = 3;

using Curve = std::vector<std::pair<uint64_t, Bytes>>;  // times and figures, earliest first

Curve curve_of(const Timeline& timeline, std::optional<Bytes> TimePoint::*figure) {
  Curve curve;
  for (const TimePoint& point : timeline.points)
    if (const auto& bytes = point.*figure) curve.emplace_back(point.time_us, *bytes);
  if (figure == &TimePoint::rss)
    for (const format::Collection& collection : timeline.collections)
      if (collection.rss) curve.emplace_back(collection.time_us, collection.rss);
  std::stable_sort(curve.begin(), curve.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  return curve;
}

// Shared by the sparklines, so that they line up.
struct Axis {
  uint64_t start_us = UINT64_MAX;
  uint64_t end_us = 0;
  size_t cells = 0;
};

// `count` equal classes cover 0 to `whole`.
size_t class_of(uint64_t value, uint64_t whole, size_t count) {
  if (whole == 0) return 0;
  const double share = static_cast<double>(value) / static_cast<double>(whole);
  return std::min(count - 1, static_cast<size_t>(share * static_cast<double>(count)));
}

Row curve_row(const std::string& label, const Curve& curve, const Axis& axis) {
  constexpr std::array kLevels{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::vector<std::optional<Bytes>> cells(axis.cells);
  Bytes highest = 0;
  for (const auto& [time_us, bytes] : curve) {
    auto& cell = cells[class_of(time_us - axis.start_us, axis.end_us - axis.start_us, axis.cells)];
    cell = std::max(cell.value_or(0), bytes);
    highest = std::max(highest, bytes);
  }
  std::string sparkline;
  for (const auto& cell : cells)
    sparkline += cell ? kLevels.at(class_of(*cell, highest, kLevels.size())) : "·";
  return {label, sparkline,
          format_bytes(curve.front().second) + " → " + format_bytes(curve.back().second),
          "highest " + format_bytes(highest)};
}

// The timeline is read from ledgers, which have only the resident part of humongous waste.
const char* waste_label(const Report& report) {
  return report.regions ? "resident waste" : "waste";
}

using Figure = std::optional<Bytes> TimePoint::*;
constexpr std::array<std::pair<const char*, Figure>, 2> kOutsideHeap{
    {{"malloc", &TimePoint::malloc_bytes}, {"mapped", &TimePoint::mapped_bytes}}};

// Whether it ever was a quarter of RSS.
bool matters(const Timeline& timeline, Figure figure) {
  return std::any_of(timeline.points.begin(), timeline.points.end(), [&](const TimePoint& point) {
    return point.*figure && point.rss && *(point.*figure) >= *point.rss / 4;
  });
}

std::string curves(const Report& report, const TextStyle& style) {
  const Timeline& timeline = *report.timeline;
  std::vector<std::pair<const char*, Curve>> labelled{
      {"RSS", curve_of(timeline, &TimePoint::rss)},
      {"live", curve_of(timeline, &TimePoint::live_bytes)},
      {waste_label(report), curve_of(timeline, &TimePoint::waste_bytes)}};
  for (const auto& [label, figure] : kOutsideHeap)
    if (matters(timeline, figure)) labelled.emplace_back(label, curve_of(timeline, figure));
  Axis axis;
  for (const auto& [label, curve] : labelled) {
    if (curve.empty()) continue;
    axis.start_us = std::min(axis.start_us, curve.front().first);
    axis.end_us = std::max(axis.end_us, curve.back().first);
    axis.cells = std::max(axis.cells, std::min({curve.size(), kMostCells, style.columns / 3 + 1}));
  }
  std::string title = paint("Over time", Ink::bold, style);
  if (axis.cells == 0) return title + '\n';
  title += paint(fmt::format(" ({} to {})", format_time(axis.start_us), format_time(axis.end_us)),
                 Ink::faint, style);
  std::vector<Row> rows;
  for (const auto& [label, curve] : labelled)
    if (std::any_of(curve.begin(), curve.end(), [](const auto& point) { return point.second; }))
      rows.push_back(curve_row(label, curve, axis));
  return title + '\n' +
         render_table({{"", Column::Layout::left},
                       {"", Column::Layout::left, Ink::cyan},
                       {"", Column::Layout::left},
                       {"", Column::Layout::left, Ink::faint, /*dispensable=*/true}},
                      std::move(rows), style);
}

std::string describe(const Pauses& pauses) {
  if (pauses.count == 0) return {};
  return fmt::format("  {} ({} full) paused it for {} in all, and {} at most.",
                     format_count(pauses.count, "collection"), format_count(pauses.full),
                     format_time(pauses.pause_us), format_time(pauses.longest_pause_us));
}

std::string describe(const Growth& growth) {
  const auto change = [&](Bytes Growth::Reading::*figure) {
    return format_bytes(growth.first.*figure) + " → " + format_bytes(growth.last.*figure);
  };
  const std::string live = change(&Growth::Reading::live_bytes);
  std::string origin = growth.holder.empty() ? "" : " Held by " + growth.holder + '.';
  if (growth.site) origin += " From " + describe(*growth.site) + '.';
  if (growth.is_native)
    return fmt::format("  Growing like a leak, outside the heap: {}, about {}.{}", growth.name,
                       live, origin);
  const std::string text =
      growth.leak ? fmt::format("  Growing like a leak: {}, live {}", growth.name, live)
                  : fmt::format("  Growing fragmentation: {}, pinned {}, live {}", growth.name,
                                change(&Growth::Reading::pinned_bytes), live);
  return text + (growth.exact ? "." : " (from partial collections, so some of it may be dead).") +
         origin;
}

std::string growing_types(const Timeline& timeline, size_t most, const TextStyle& style) {
  if (!timeline.growth_judged)
    return paragraph("  There are too few snapshots to tell which types grow.", Ink::plain, style);
  if (timeline.growing.empty()) return paragraph("  No type grew steadily.", Ink::plain, style);
  const size_t count = timeline.growing.size();
  const size_t shown = most ? std::min(most, count) : count;
  std::string text;
  for (size_t i = 0; i < shown; ++i)
    text += paragraph(describe(timeline.growing[i]), Ink::yellow, style);
  if (shown == count) return text;
  return text + paragraph(fmt::format("  {} grew too (--by time --top 0).",
                                      format_count(count - shown, "other type")),
                          Ink::plain, style);
}

std::string summary(const Report& report, size_t most_growing, const TextStyle& style) {
  const Timeline& timeline = *report.timeline;
  return curves(report, style) + paragraph(describe(timeline.pauses), Ink::plain, style) +
         growing_types(timeline, most_growing, style);
}

}  // namespace

std::string timeline_section(const Report& report, const TextStyle& style) {
  if (!report.timeline) return {};
  return summary(report, style.one_screen ? kGrowingOnOneScreen : report.top, style);
}

std::string samples_section(const Report& report, const TextStyle& style) {
  if (!report.time) return {};
  return time_summary(*report.time, style) +
         paragraph("  For its functions and lines: pagescope report FILE --by cpu", Ink::faint,
                   style);
}

std::string time_view(const Report& report, const TextStyle& style) {
  if (!report.timeline) return {};
  const auto size = [](const std::optional<Bytes>& bytes) {
    return bytes ? format_bytes(*bytes) : "unknown";
  };
  std::vector<Row> rows;
  for (const TimePoint& point : report.timeline->points)
    rows.push_back({std::to_string(point.index), format_time(point.time_us), point.trigger,
                    point.exact ? "yes" : "no", size(point.rss), size(point.live_bytes),
                    size(point.waste_bytes)});
  std::string text = summary(report, report.top, style);
  if (rows.empty()) return text;
  std::vector<Column> columns{{"snapshot"},
                              {"time"},
                              {"trigger", Column::Layout::name},
                              {"exact"},
                              {"RSS"},
                              {"live"},
                              {waste_label(report)}};
  for (const auto& [label, figure] : kOutsideHeap) {
    if (!matters(*report.timeline, figure)) continue;
    columns.push_back({label});
    for (size_t row = 0; row < rows.size(); ++row)
      rows[row].push_back(size(report.timeline->points[row].*figure));
  }
  return text + '\n' + render_table(columns, std::move(rows), style);
}

std::string late_ledger_section(const Report& report, const TextStyle& style) {
  if (!report.late_ledger) return {};
  const format::EarlyLedger& late = *report.late_ledger;
  return paragraph(
      fmt::format("{}RSS was {} when the trigger '{}' fired, {} in. No pages were taken then: the "
                  "process was killed first, or had reached no safepoint.",
                  report.snapshot_count ? "After the last snapshot, " : "",
                  format_bytes(late.ledger.rss), late.trigger, format_time(late.time_us)),
      Ink::yellow, style);
}

}  // namespace pagescope
