#include "html/map_svg.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "analysis/pages/ledger.h"
#include "analysis/pages/waste.h"
#include "report/model/explanation.h"
#include "report/model/part_labels.h"
#include "report/text/shorten.h"
#include "text/escape.h"
#include "text/units.h"

namespace pagescope {
namespace {

constexpr int kWidth = 960;
constexpr int kMargin = 20;
constexpr int kInnerWidth = kWidth - 2 * kMargin;
constexpr size_t kMostCells = 20'000;
// As in style.css: from nearly empty to full.
constexpr std::array kShades{"#e69f00", "#cfb262", "#b9c6c3", "#5c9cba", "#0072b2"};
constexpr const char* kGrey = "#9aa3ad";
constexpr const char* kGarbage = "#9c3d00";
constexpr const char* kUnused = "#e4e8ec";

std::string xml_text(const std::string& bytes) {
  std::string text;
  for (const char byte : shorten(printable(bytes), 110))
    byte == '<' || byte == '>' || byte == '&' ? text += fmt::format("&#{};", +byte) : text += byte;
  return text;
}

class Drawing {
 public:
  void text(int x, const std::string& words, const char* attributes = "") {
    body += fmt::format("<text x='{}' y='{}' {}>{}</text>\n", x, y, attributes, xml_text(words));
  }
  void box(int x, int top, int width, int height, const char* colour) {
    body += fmt::format("<rect x='{}' y='{}' width='{}' height='{}' fill='{}'/>\n", x, top, width,
                        height, colour);
  }

  std::string body;
  int y = 30;
};

void draw_ledger(Drawing& drawing, const format::Ledger& ledger, const Report& report) {
  const std::vector<format::Amount> parts = known_parts(ledger);
  for (const format::Amount& part : parts) {
    if (part.value == 0 || part.value < ledger.rss / 200) continue;
    drawing.y += 18;
    drawing.text(kMargin, label_of(part.key, report.commit.heaps, report.process));
    drawing.text(320, (part.estimated ? "~" : "") + format_bytes(part.value), "text-anchor='end'");
    const double share = static_cast<double>(part.value) / static_cast<double>(parts[0].value);
    const bool is_live = part.key == format::part::kLive || part.key == format::part::kLarge;
    drawing.box(332, drawing.y - 11, static_cast<int>(600 * share), 12,
                is_live                            ? kShades.back()
                : part.key == format::part::kWaste ? kShades[0]
                                                   : kGrey);
  }
}

void draw_pages(Drawing& drawing, const Snapshot& snapshot) {
  std::vector<const Page*> pages;
  for (const Page& page : snapshot.pages)
    if (traits_of(page.header).group == PageGroup::pages) pages.push_back(&page);
  std::stable_sort(pages.begin(), pages.end(), [](const Page* a, const Page* b) {
    return a->header.slot_size < b->header.slot_size;
  });
  const size_t per_cell = pages.size() / kMostCells + 1;
  const size_t cells = (pages.size() + per_cell - 1) / per_cell;
  drawing.y += 34;
  drawing.text(kMargin,
               fmt::format("{} by size class, {} to a square: orange is nearly empty, blue full, "
                           "grey has nothing alive",
                           format_count(pages.size(), "page"), per_cell));
  const int side =
      std::clamp(static_cast<int>(std::sqrt(kInnerWidth * 400.0 / (cells + 1))), 4, 24);
  const size_t columns = kInnerWidth / side;
  for (size_t cell = 0; cell < cells; ++cell) {
    Bytes live = 0;
    Bytes capacity = 1;
    for (size_t i = cell * per_cell; i < std::min(pages.size(), (cell + 1) * per_cell); ++i) {
      live += pages[i]->live_bytes;
      capacity += capacity_of(pages[i]->header);
    }
    drawing.box(kMargin + cell % columns * side, drawing.y + 10 + cell / columns * side, side - 1,
                side - 1, live ? kShades.at(live * kShades.size() / capacity) : kGrey);
  }
  drawing.y += 10 + (cells / columns + 1) * side;
}

// A bar for each kind, to one scale.
void draw_regions(Drawing& drawing, const RegionHeap& heap) {
  drawing.y += 34;
  drawing.text(kMargin, fmt::format("Heap, resident or not: {} used of {} committed. Blue is live, "
                                    "brown garbage, orange humongous waste",
                                    format_bytes(heap.used), format_bytes(heap.committed)));
  Bytes largest = 1;
  for (const auto& [kind, totals] : heap.kinds) largest = std::max(largest, totals.bytes);
  for (const auto& [kind, totals] : heap.kinds) {
    drawing.y += 18;
    drawing.text(kMargin, format_count(totals.count, std::string(name_of_kind(kind)) + " region"));
    drawing.text(320, format_bytes(totals.bytes), "text-anchor='end'");
    const auto bar = [&](Bytes bytes, const char* colour) {
      const double share = static_cast<double>(bytes) / static_cast<double>(largest);
      drawing.box(332, drawing.y - 11, static_cast<int>(600 * share), 12, colour);
    };
    bar(totals.bytes, kUnused);
    bar(totals.live_bytes + totals.waste_bytes + totals.garbage_bytes, kGarbage);
    bar(totals.live_bytes + totals.waste_bytes, kShades[0]);
    bar(totals.live_bytes, kShades.back());
  }
}

}  // namespace

std::string render_map_svg(const Report& report, const Snapshot& snapshot) {
  Drawing drawing;
  const std::string summary = explain(report.verdict, report).summary + ' ';
  for (size_t start = 0, end = 0; (end = summary.find(". ", start)) != std::string::npos;
       start = end + 2) {  // a sentence to a line
    drawing.text(kMargin, summary.substr(start, end + 1 - start),
                 "font-size='16' font-weight='bold'");
    drawing.y += 20;
  }
  const auto rss = rss_of(report.commit);
  drawing.text(kMargin, fmt::format("{} {}{}{}", report.process.runtime, report.process.version,
                                    rss ? " · RSS " + format_bytes(*rss) : "",
                                    report.commit.exact ? "" : " · not exact"));
  drawing.y += 10;
  if (report.commit.ledger) draw_ledger(drawing, *report.commit.ledger, report);
  if (report.regions) draw_regions(drawing, *report.regions);
  if (!report.regions || !all_move(report.heaps)) draw_pages(drawing, snapshot);
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='13' fill='#17212b'>\n"
      "<rect width='100%' height='100%' fill='#fff'/>\n{2}</svg>\n",
      kWidth, drawing.y + kMargin, drawing.body);
}

}  // namespace pagescope
