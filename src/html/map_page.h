// The page map as one HTML file that needs nothing else.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "html/map_history.h"
#include "report/model/report.h"

namespace pagescope {

struct PackedSnapshot {
  std::string figures, pages;

  // In the page, where each line end of the base64 is escaped.
  size_t size() const { return (figures.size() + pages.size()) * 65 / 64; }
};

// Needs Detail::slots, and a report whose lists are cut. It starts with `room` bytes for pages
// before compression, and drops detail until all fits in `limit`.
PackedSnapshot pack_snapshot(Report report, const Snapshot& snapshot, size_t room, size_t limit);

// It leaves out the smallest stacks until all fits in `limit`.
std::string pack_time(const TimeProfile& profile, size_t limit);

// What the page shows of one capture.
struct MapSource {
  std::string path;
  size_t snapshot_count = 0;
  size_t chosen = 0;                           // the page opens on this one
  std::map<size_t, PackedSnapshot> snapshots;  // by index
  size_t peak = 0;
  MapHistory history;
  std::string time{};  // empty if it has no samples of time
};

// One capture, or two side by side. `diff` is then the JSON of their differences.
std::string render_map_page(const std::vector<MapSource>& sources, const std::string& diff = {});

}  // namespace pagescope
