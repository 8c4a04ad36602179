#include "export/firefox_timeline.h"

#include <algorithm>
#include <array>
#include <utility>

namespace pagescope::firefox {
namespace {

using Reading = format::RssReading;

struct Counter {
  const char* name;
  const char* description;
  const char* color;
  std::vector<Reading> readings;
};

std::array<Counter, 3> counters_of(const Timeline& timeline, const std::vector<Reading>& more_rss) {
  Counter rss{"RSS", "Resident memory", "orange", more_rss};
  Counter live{"Live", "Live objects, at exact snapshots", "green", {}};
  Counter heap{"Heap", "The heap after collections, as the runtime counts it", "blue", {}};
  for (const TimePoint& point : timeline.points) {
    if (point.rss) rss.readings.push_back({point.time_us, *point.rss});
    if (point.exact && point.live_bytes)
      live.readings.push_back({point.time_us, *point.live_bytes});
  }
  for (const format::Collection& collection : timeline.collections) {
    const uint64_t end_us = collection.time_us + collection.pause_us;
    if (collection.rss) rss.readings.push_back({end_us, collection.rss});
    if (collection.heap_bytes) heap.readings.push_back({end_us, *collection.heap_bytes});
  }
  return {std::move(rss), std::move(live), std::move(heap)};
}

// The viewer adds up changes and ignores the first. Starting from zero makes its sums absolute.
void write_readings(Writer& json, std::vector<Reading> readings) {
  std::stable_sort(readings.begin(), readings.end(),
                   [](const Reading& a, const Reading& b) { return a.time_us < b.time_us; });
  readings.insert(readings.begin(), {readings.front().time_us, 0});
  table(json, "samples", readings, [&](const auto& rows) {
    column(json, "time", rows, [](const Reading& row) { return milliseconds(row.time_us); });
    Bytes before = 0;
    column(json, "count", rows, [&](const Reading& row) {
      return static_cast<int64_t>(row.bytes - std::exchange(before, row.bytes));
    });
  });
}

void write_counter(Writer& json, const Counter& counter, const std::string& pid) {
  constexpr uint64_t kPlaceOfMemoryTracks = 20;
  field(json, "name", counter.name);
  field(json, "description", counter.description);
  field(json, "category", "Memory");
  field(json, "pid", pid);
  field(json, "mainThreadIndex", Index{0});
  // Newer than our version of the format, but kept by the upgrade. Without it, every track would
  // be labelled "Memory".
  member(json, "display", [&] {
    field(json, "label", counter.name);
    field(json, "graphType", "line-accumulated");
    field(json, "unit", "bytes");
    field(json, "color", counter.color);
    field(json, "sortWeight", kPlaceOfMemoryTracks);
    field(json, "markerSchemaLocation", "timeline-memory");
  });
  write_readings(json, counter.readings);
}

struct Field {
  const char* key;
  const char* label;
  const char* format;
};

void write_schema(Writer& json, const char* name, const char* label,
                  std::initializer_list<Field> fields) {
  object(json, [&] {
    field(json, "name", name);
    field(json, "tableLabel", label);
    list(json, "display",
         std::array{"marker-chart", "marker-table", "timeline-overview", "timeline-memory"});
    each(json, "fields", fields, [&](const Field& described) {
      object(json, [&] {
        field(json, "key", described.key);
        field(json, "label", described.label);
        field(json, "format", described.format);
      });
    });
  });
}

void write_bytes(Writer& json, const char* key, std::optional<Bytes> bytes) {
  if (bytes) field(json, key, *bytes);
}

void write_payload(Writer& json, const format::Collection& collection) {
  field(json, "type", "Collection");
  if (collection.rss) field(json, "rss", collection.rss);
  write_bytes(json, "heap", collection.heap_bytes);
}

void write_payload(Writer& json, const TimePoint& point) {
  field(json, "type", "Snapshot");
  field(json, "number", point.index);
  field(json, "trigger", printable(point.trigger));
  field(json, "accuracy", point.exact ? "exact" : "inexact: some garbage counts as live");
  write_bytes(json, "rss", point.rss);
  write_bytes(json, "live", point.live_bytes);
  write_bytes(json, "waste", point.waste_bytes);
}

enum class Phase : uint8_t { instant, interval };

struct Marker {
  Index name = 0;
  Category category = Category::other;
  Phase phase = Phase::instant;
  uint64_t start_us = 0;
  uint64_t end_us = 0;
  std::function<void(Writer&)> write_payload;
};

std::vector<Marker> markers_of(const Timeline& timeline, Strings& strings) {
  std::vector<Marker> markers;
  for (const format::Collection& collection : timeline.collections)
    markers.push_back({strings.add(collection.full ? "Full collection" : "Partial collection"),
                       Category::collection, Phase::interval, collection.time_us,
                       collection.time_us + collection.pause_us,
                       [&collection](Writer& json) { write_payload(json, collection); }});
  for (const TimePoint& point : timeline.points)
    markers.push_back({strings.add("Snapshot"), Category::snapshot, Phase::instant, point.time_us,
                       point.time_us, [&point](Writer& json) { write_payload(json, point); }});
  return markers;
}

}  // namespace

void write_counters(Writer& json, const Timeline& timeline, const std::vector<Reading>& more_rss,
                    const std::string& pid) {
  each(json, "counters", counters_of(timeline, more_rss), [&](const Counter& counter) {
    if (!counter.readings.empty()) object(json, [&] { write_counter(json, counter, pid); });
  });
}

void write_marker_schema(Writer& json) {
  json.Key("markerSchema");
  json.StartArray();
  write_schema(json, "Collection", "RSS afterwards: {marker.data.rss}",
               {{"rss", "RSS afterwards", "bytes"}, {"heap", "Heap afterwards", "bytes"}});
  write_schema(json, "Snapshot", "{marker.data.number}: {marker.data.trigger}",
               {{"number", "Number", "integer"},
                {"trigger", "Trigger", "string"},
                {"accuracy", "Accuracy", "string"},
                {"rss", "RSS", "bytes"},
                {"live", "Live", "bytes"},
                {"waste", "Waste in partly used pages", "bytes"}});
  json.EndArray();
}

void write_markers(Writer& json, const Timeline& timeline, Strings& strings) {
  table(json, "markers", markers_of(timeline, strings), [&](const auto& rows) {
    column(json, "name", rows, &Marker::name);
    column(json, "category", rows, &Marker::category);
    column(json, "phase", rows, [](const Marker& row) { return static_cast<Index>(row.phase); });
    column(json, "startTime", rows, [](const Marker& row) { return milliseconds(row.start_us); });
    column(json, "endTime", rows, [](const Marker& row) { return milliseconds(row.end_us); });
    each(json, "data", rows,
         [&](const Marker& row) { object(json, [&] { row.write_payload(json); }); });
  });
}

}  // namespace pagescope::firefox
