#include "html/map_history.h"

#include <set>

#include "report/json/timeline_json.h"
#include "report/model/part_labels.h"

namespace pagescope {
namespace {

constexpr size_t kMostPoints = 1000, kMostNames = 100;

void write_breakdown(Writer& json, const char* key, const Breakdown& breakdown) {
  if (breakdown.empty()) return;
  json.Key(key);
  json.StartArray();
  for (const auto& [name, bytes] : breakdown) {
    json.StartArray();
    write(json, name);
    write(json, bytes);
    json.EndArray();
  }
  json.EndArray();
}

void write_labels(Writer& json, const MapHistory& history) {
  std::set<std::string> keys(history.unknown_parts.begin(), history.unknown_parts.end());
  for (const auto& [index, moment] : history.moments)
    for (const auto& [key, bytes] : moment.parts) keys.insert(key);
  json.Key("labels");
  object(json, [&] {
    for (const std::string& key : keys) {
      write(json, key);
      write(json, label_of(key, history.heaps, history.process));
    }
  });
}

}  // namespace

void MapHistory::add_lists(const Report& report) {
  Moment& moment = moments[report.snapshot_index];
  for (const TypeUsage& type : report.types)
    if (moment.types.size() < kMostNames) moment.types[type.name] = type.live_bytes;
  for (const RootUsage& root : report.roots)
    if (moment.holders.size() < kMostNames) moment.holders[root.path] = root.live_bytes;
  Bytes all = report.coverage.all.live_bytes;
  for (Breakdown* breakdown : {&moment.types, &moment.holders}) {
    Bytes rest = all;
    for (const auto& [name, bytes] : *breakdown) rest -= std::min(rest, bytes);
    if (!breakdown->empty()) (*breakdown)[""] += rest;
  }
  heaps = report.commit.heaps;
  if (const auto& ledger = report.commit.ledger)
    unknown_parts.insert(unknown_parts.end(), ledger->unknown.begin(), ledger->unknown.end());
}

std::string write_history(Writer& json, const MapHistory& history) {
  const Timeline& timeline = history.timeline;
  const size_t step = timeline.points.size() / kMostPoints + 1;
  write_labels(json, history);
  json.Key("moments");
  json.StartArray();
  for (size_t place = 0; place < timeline.points.size(); ++place) {
    const TimePoint& point = timeline.points[place];
    const MapHistory::Moment& moment = history.moments.at(point.index);
    if (place % step && moment.types.empty()) continue;
    object(json, [&] {
      field(json, "point", point);
      write_breakdown(json, "part", moment.parts);
      write_breakdown(json, "type", moment.types);
      write_breakdown(json, "holder", moment.holders);
    });
  }
  json.EndArray();
  std::vector<uint64_t> collections;
  for (size_t place = 0; place < timeline.collections.size();
       place += timeline.collections.size() / kMostPoints + 1)
    collections.push_back(timeline.collections[place].time_us);
  list(json, "collections", collections);
  if (timeline.growth_judged) list(json, "growing", timeline.growing);
  return step > 1 || collections.size() < timeline.collections.size()
             ? "To keep this file small, the timeline shows only some snapshots and collections."
             : "";
}

}  // namespace pagescope
