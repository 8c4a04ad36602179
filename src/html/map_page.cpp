#include "html/map_page.h"

#include <fmt/core.h>
#include <zlib.h>
extern "C" {
#include <b64/cencode.h>
}

#include <filesystem>
#include <map>

#include "html/assets.h"
#include "html/map_figures.h"
#include "html/map_pages.h"
#include "html/map_time.h"
#include "text/json_writer.h"

namespace pagescope {
namespace {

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

void write_capture(Writer& json, const MapSource& source) {
  const std::map<size_t, PackedSnapshot>& snapshots = source.snapshots;
  std::vector<std::string> notes;
  if (snapshots.size() < source.snapshot_count)
    notes.push_back(fmt::format("This page has {} of the capture's {} snapshots.", snapshots.size(),
                                source.snapshot_count));
  if (std::string note = write_history(json, source.history); !note.empty())
    notes.push_back(std::move(note));
  field(json, "name", std::filesystem::path(source.path).filename().string());
  field(json, "chosen", source.chosen);
  if (snapshots.count(source.peak)) field(json, "peak", source.peak);
  list(json, "notes", notes);
  if (!source.time.empty()) field(json, "time", source.time);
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

PackedSnapshot pack_snapshot(Report report, const Snapshot& snapshot, size_t room, size_t limit) {
  report.functions.clear();
  report.allocated = {};
  for (;; room /= 2, keep_top(report, report.top / 2)) {
    const MapPages pages = encode_map_pages(snapshot, room);
    PackedSnapshot packed{deflated_base64(encode_map_figures(report, snapshot, pages.notes)),
                          deflated_base64(pages.bytes)};
    if (packed.size() <= limit || report.top < 100) return packed;
  }
}

std::string pack_time(const TimeProfile& profile, size_t limit) {
  for (size_t stacks = 20'000;; stacks /= 2)
    if (std::string packed = deflated_base64(encode_map_time(profile, stacks));
        packed.size() <= limit || !stacks)
      return packed;
}

std::string render_map_page(const std::vector<MapSource>& sources, const std::string& diff) {
  Writer json;
  json.SetIndent(' ', 0);
  object(json, [&] {
    json.Key("captures");
    json.StartArray();
    for (const MapSource& source : sources) object(json, [&] { write_capture(json, source); });
    json.EndArray();
    if (diff.empty()) return;
    json.Key("diff");
    json.RawValue(diff.data(), diff.size(), rapidjson::kObjectType);
  });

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
