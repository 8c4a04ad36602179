#include <fmt/core.h>

#include <algorithm>

#include "analysis/pages/ledger.h"
#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "text/units.h"

namespace pagescope {
namespace {

constexpr size_t kObjectsOnOneScreen = 3;
constexpr Bytes kLeastWasteOnOneScreen = Bytes{1} << 20;
constexpr Bytes kLeastFreeHeapToMention = Bytes{64} << 20;

std::string free_heap_note(const Report& report) {
  if (!report.commit.ledger) return {};
  const auto free = find_amount(report.commit.ledger->parts, format::part::kFreePages);
  if (!free || free->value < kLeastFreeHeapToMention) return {};
  return fmt::format("  {} is free but resident.", format_bytes(free->value));
}

// Without the decimal of format_bytes, as a region's size is whole.
std::string regions_of(Bytes size) {
  if (size == 0) return "regions";
  return (size % kSmallestRegion ? format_bytes(size) : fmt::format("{} MiB", size >> 20)) +
         " regions";
}

std::string objects_table(const Humongous& humongous, size_t shown, const TextStyle& style) {
  std::vector<Row> rows;
  for (size_t index = 0; index < shown; ++index) {
    const HumongousObjects& objects = humongous.objects[index];
    rows.push_back({objects.name, format_count(objects.size) + " B", format_count(objects.live),
                    format_bytes(objects.waste_bytes), format_count(objects.shrink_by) + " B",
                    objects.regions == 1
                        ? "not be humongous"
                        : "fit in " + format_count(objects.regions - 1, "region")});
  }
  using Layout = Column::Layout;
  return render_table({{"type", Layout::name, Ink::cyan},
                       {"size of each"},
                       {"live"},
                       {"waste", Layout::right, Ink::yellow},
                       {"shrink by"},
                       {"to", Layout::left, Ink::plain, /*dispensable=*/true}},
                      std::move(rows), style);
}

// Sizes go across, and those that a narrow screen has no room for go on further lines.
std::string choices_table(const Humongous& humongous, const TextStyle& style) {
  constexpr size_t kLabelWidth = 24;
  constexpr size_t kCellWidth = 12;
  const std::vector<RegionChoice>& choices = humongous.region_sizes;
  const size_t across =
      std::max<size_t>(1, (std::max(style.columns, kLabelWidth) - kLabelWidth) / kCellWidth);
  std::string text;
  for (size_t first = 0; first < choices.size(); first += across) {
    std::vector<Column> columns{{"with regions of", Column::Layout::name}};
    std::vector<Row> rows{{"humongous waste"}, {"unfilled region ends"}};
    bool has_ends = false;
    for (size_t index = first; index < std::min(first + across, choices.size()); ++index) {
      const RegionChoice& choice = choices[index];
      const bool is_now = choice.region_size == humongous.region_size;
      columns.push_back({fmt::format("{}{} MiB", is_now ? "now " : "", choice.region_size >> 20)});
      rows[0].push_back(format_bytes(choice.waste_bytes));
      rows[1].push_back((choice.end_bytes ? "~" : "") + format_bytes(choice.end_bytes));
      has_ends |= choice.end_bytes > 0;
    }
    if (!has_ends) rows.pop_back();
    text += render_table(columns, std::move(rows), style);
  }
  return text;
}

}  // namespace

std::string regions_section(const Report& report, const TextStyle& style) {
  if (!report.regions) return {};
  const RegionHeap& heap = *report.regions;
  std::string title = fmt::format("Heap, resident or not: {} used, {} committed",
                                  format_bytes(heap.used), format_bytes(heap.committed));
  if (heap.limit) title += ", limit " + format_bytes(*heap.limit);
  std::vector<Row> rows;
  rows.reserve(heap.kinds.size());
  for (const auto& [kind, totals] : heap.kinds)
    rows.push_back({name_of_kind(kind), totals.count ? format_count(totals.count) : "",
                    format_bytes(totals.bytes), format_bytes(totals.live_bytes),
                    format_bytes(totals.garbage_bytes),
                    totals.waste_bytes ? format_bytes(totals.waste_bytes) : ""});
  const bool has_counts = heap.kinds.begin()->second.count;
  const std::vector<Column> columns{
      {has_counts ? regions_of(heap.region_size) : "space", Column::Layout::name},
      {has_counts ? "count" : ""},
      {"size"},
      {"live"},
      {"garbage"},
      {heap.waste ? "waste" : "", Column::Layout::right, Ink::yellow}};
  return paragraph(title, Ink::bold, style) + render_table(columns, std::move(rows), style) +
         paragraph(free_heap_note(report), Ink::plain, style);
}

std::string humongous_section(const Report& report, const TextStyle& style) {
  if (!report.humongous || report.humongous->objects.empty()) return {};
  const Humongous& humongous = *report.humongous;
  if (style.one_screen && humongous.waste_bytes < kLeastWasteOnOneScreen) return {};
  const size_t all = humongous.objects.size();
  const size_t most = style.one_screen ? kObjectsOnOneScreen : report.top;
  const size_t shown = most ? std::min(most, all) : all;
  std::string title = paint("Humongous objects", Ink::bold, style);
  if (shown < all)
    title += fmt::format(" (top {} of {}; --top 0 lists all)", shown, format_count(all));
  return title + '\n' + objects_table(humongous, shown, style) + '\n' +
         choices_table(humongous, style);
}

}  // namespace pagescope
