#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "report/text/table.h"
#include "text/units.h"

namespace pagescope {
namespace {

constexpr size_t kMostRows = 8;

// Rounds up, so that a bucket with any page in it shows.
std::string histogram(const SizeClass& size_class) {
  constexpr std::array kBars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto& buckets = size_class.occupancy;
  const uint64_t tallest = std::max<uint64_t>(1, *std::max_element(buckets.begin(), buckets.end()));
  std::string bars = "|";
  for (const uint64_t pages : buckets)
    bars += kBars.at((pages * (kBars.size() - 1) + tallest - 1) / tallest);
  return bars + "|";
}

}  // namespace

std::string occupancy_section(const Report& report, const TextStyle& style) {
  std::vector<SizeClass> classes = report.size_classes;
  if (classes.empty()) return {};
  std::stable_sort(classes.begin(), classes.end(), [](const SizeClass& a, const SizeClass& b) {
    return a.pages.live_bytes + a.pages.waste_bytes > b.pages.live_bytes + b.pages.waste_bytes;
  });
  if (report.top) classes.resize(std::min({classes.size(), report.top, kMostRows}));

  std::vector<Row> rows;
  rows.reserve(classes.size());
  for (const SizeClass& size_class : classes) {
    const PageTotals& pages = size_class.pages;
    rows.push_back({size_class.slot_size ? fmt::format("{} B", size_class.slot_size) : "any",
                    format_count(pages.count), format_bytes(pages.live_bytes),
                    format_bytes(pages.waste_bytes), histogram(size_class)});
  }
  const std::vector<Column> columns{{"slot"},
                                    {"pages"},
                                    {"live"},
                                    {"waste", Column::Layout::right, Ink::yellow},
                                    {"empty→full", Column::Layout::left, Ink::cyan}};
  std::string title = paint("How full the pages are, by the size of their slots", Ink::bold, style);
  if (classes.size() < report.size_classes.size())
    title += fmt::format(" (top {} of {})", classes.size(), report.size_classes.size());
  return title + '\n' + render_table(columns, std::move(rows), style) +
         paragraph(
             "  The ten bars count pages, from up to 10% full on the left to over 90% on the "
             "right.",
             Ink::faint, style);
}

}  // namespace pagescope
