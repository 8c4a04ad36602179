#include "html/map_page.h"

#include <fmt/core.h>
#include <zlib.h>
extern "C" {
#include <b64/cencode.h>
}

#include <filesystem>
#include <map>

#include "capture/errors.h"
#include "html/assets.h"
#include "html/map_figures.h"
#include "html/map_pages.h"
#include "report/json_writer.h"
#include "report/timeline_json.h"

namespace pagescope {
namespace {

constexpr size_t kFileBytes = 18U << 20;   // for data, which leaves room for the viewer itself
constexpr size_t kChosenRoom = 24U << 20;  // before compression
constexpr size_t kOtherRoom = 3U << 20;
constexpr size_t kMostOtherSnapshots = 12;
constexpr size_t kMostRows = 5000;
constexpr size_t kMostTimePoints = 2000;

std::string deflated_base64(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string deflated(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(deflated.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), 4) != Z_OK)
    throw std::bad_alloc();
  std::string text(size * 2 + 8, '\0');
  base64_encodestate state;
  base64_init_encodestate(&state);
  const int length =
      base64_encode_block(deflated.data(), static_cast<int>(size), text.data(), &state);
  text.resize(length + base64_encode_blockend(&text[length], &state));
  return text;
}

struct PackedSnapshot {
  std::string figures, pages;

  size_t size() const {
    return (figures.size() + pages.size()) * 65 / 64;
  }  // with escaped line ends
};

// Drops detail until it fits in `limit`.
PackedSnapshot pack(const Capture& capture, size_t index, size_t room, size_t limit) {
  const Snapshot snapshot = capture.load(index, Detail::slots);
  for (size_t rows = kMostRows;; room /= 2, rows /= 2) {
    const MapPages pages = encode_map_pages(snapshot, room);
    Report report = make_report(capture, index, snapshot, rows);
    report.functions.clear();
    PackedSnapshot packed{deflated_base64(encode_map_figures(report, snapshot, pages.notes)),
                          deflated_base64(pages.bytes)};
    if (packed.size() <= limit || rows < 100) return packed;
  }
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

std::map<size_t, PackedSnapshot> pack_snapshots(const MapSource& source, size_t limit) {
  std::map<size_t, PackedSnapshot> packed;
  packed[source.snapshot] = pack(source.capture, source.snapshot, kChosenRoom, limit * 3 / 4);
  size_t used = packed[source.snapshot].size();
  for (const size_t index : other_snapshots(source.capture)) {
    if (packed.count(index)) continue;
    try {
      PackedSnapshot other = pack(source.capture, index, kOtherRoom, limit / 4);
      if ((used += other.size()) > limit) break;
      packed[index] = std::move(other);
    } catch (const Damaged&) {
      continue;  // the note on how many snapshots the page has covers it
    }
  }
  return packed;
}

template <class Item>
std::vector<Item> thinned(const std::vector<Item>& items) {
  std::vector<Item> kept;
  for (size_t i = 0; i < items.size(); i += items.size() / kMostTimePoints + 1)
    kept.push_back(items[i]);
  return kept;
}

void write_capture(Writer& json, const MapSource& source, size_t limit) {
  const Capture& capture = source.capture;
  const std::map<size_t, PackedSnapshot> snapshots = pack_snapshots(source, limit);
  const std::vector<format::Collection> collections = capture.collections().records;
  std::vector<std::string> notes;
  if (snapshots.size() < capture.snapshot_count())
    notes.push_back(fmt::format("The slider has {} of the capture's {} snapshots.",
                                snapshots.size(), capture.snapshot_count()));
  if (std::max(collections.size(), capture.snapshot_count()) >= kMostTimePoints)
    notes.emplace_back("To fit, the timeline shows only some snapshots and collections.");

  field(json, "name", std::filesystem::path(capture.path()).filename().string());
  field(json, "chosen", source.snapshot);
  list(json, "notes", notes);
  list(json, "points", thinned(time_points_of(capture)));
  json.Key("collections");
  json.StartArray();
  for (const format::Collection& collection : thinned(collections))
    object(json, [&] { field(json, "time_us", collection.time_us); });
  json.EndArray();
  json.Key("snapshots");
  json.StartArray();
  for (const auto& snapshot : snapshots) {
    object(json, [&] {
      field(json, "index", snapshot.first);
      field(json, "figures", snapshot.second.figures);
      field(json, "pages", snapshot.second.pages);
    });
  }
  json.EndArray();
}

// No text in the data can then end its <script> element.
std::string without_angle_brackets(const std::string& json) {
  std::string text;
  for (const char byte : json) byte == '<' ? text += "\\u003c" : text += byte;
  return text;
}

}  // namespace

std::string render_map_page(const std::vector<MapSource>& sources) {
  Writer json;
  json.StartArray();
  for (const MapSource& source : sources)
    object(json, [&] { write_capture(json, source, kFileBytes / sources.size()); });
  json.EndArray();

  // From the end, so that no mark is looked for in what has been put in.
  std::string page = pagescope_page_html;
  const auto fill = [&](std::string_view mark, const std::string& text) {
    page.replace(page.find(mark), mark.size(), text);
  };
  fill("/*VIEWER*/", pagescope_viewer_js);
  fill("/*CHARTS*/", pagescope_charts_js);
  fill("/*DATA*/", without_angle_brackets(json.text()));
  fill("/*STYLE*/", pagescope_style_css);
  return page;
}

}  // namespace pagescope
