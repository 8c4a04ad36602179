#include "report/json/json.h"

#include "report/json/blame_json.h"
#include "report/json/compaction_json.h"
#include "report/json/native_json.h"
#include "report/json/processes_json.h"
#include "report/json/regions_json.h"
#include "report/json/time_json.h"
#include "report/json/timeline_json.h"
#include "report/json/verdict_json.h"
#include "report/model/report.h"
#include "text/json_writer.h"

namespace pagescope {

void write(Writer& json, const format::Process& process) {
  json.StartObject();
  field(json, "name", process.runtime);
  if (!process.version.empty()) field(json, "version", process.version);
  json.EndObject();
}

static void write_sizes(Writer& json, const PageTotals& totals) {
  field(json, "bytes", totals.bytes);
  field(json, "live_bytes", totals.live_bytes);
  field(json, "garbage_bytes", totals.garbage_bytes);
  field(json, "empty_bytes", totals.empty_bytes);
  field(json, "waste_bytes", totals.waste_bytes);
}

void write(Writer& json, const PageTotals& totals) {
  json.StartObject();
  field(json, "count", totals.count);
  write_sizes(json, totals);
  json.EndObject();
}

void write(Writer& json, const HeapUsage& heap) {
  json.StartObject();
  field(json, "name", heap.traits.name);
  field(json, "moves_objects", heap.traits.moves_objects);
  if (heap.traits.page_size) field(json, "page_size", heap.traits.page_size);
  field(json, "page_noun", noun_of(heap.traits));
  field(json, "pages", heap.pages.count);
  write_sizes(json, heap.pages);
  json.EndObject();
}

void write(Writer& json, const SizeClass& size_class) {
  json.StartObject();
  if (size_class.slot_size) field(json, "slot_size", uint64_t{size_class.slot_size});
  field(json, "pages", size_class.pages.count);
  field(json, "live", size_class.live);
  write_sizes(json, size_class.pages);
  list(json, "occupancy", size_class.occupancy);
  json.EndObject();
}

void write(Writer& json, const TypeUsage& type) {
  json.StartObject();
  field(json, "name", type.name);
  field(json, "live", type.live);
  field(json, "live_bytes", type.live_bytes);
  if (type.nonresident_bytes) field(json, "nonresident_bytes", type.nonresident_bytes);
  if (type.whole) field(json, "garbage", type.garbage);
  if (type.whole) field(json, "garbage_bytes", type.garbage_bytes);
  field(json, "pages", type.pages);
  field(json, "pinned_bytes", type.pinned_bytes);
  field(json, "reclaimable_bytes", type.reclaimable_bytes);
  if (!type.holders.empty()) list(json, "holders", type.holders);
  if (!type.sites.empty()) list(json, "sites", type.sites);
  json.EndObject();
}

static void write_other_processes(Writer& json, const Report& report) {
  if (report.other_processes.empty()) return;
  json.Key("other_processes");
  json.StartArray();
  for (const format::OtherProcess& other : report.other_processes) {
    object(json, [&] {
      field(json, "pid", other.pid);
      if (!other.capture.empty()) field(json, "file", other.capture);
      if (other.rss) field(json, "rss", *other.rss);
      if (other.capture.empty()) field(json, "command", other.command);
      if (other.capture.empty()) field(json, "left_out_because", other.left_out_because);
    });
  }
  json.EndArray();
}

static void write_snapshot(Writer& json, const Report& report) {
  json.Key("snapshot");
  json.StartObject();
  if (report.by_process.empty()) field(json, "index", report.snapshot_index);
  field(json, "exact", report.commit.exact);
  if (!report.commit.trigger.empty()) field(json, "trigger", report.commit.trigger);
  if (report.by_process.empty()) field(json, "time_us", report.commit.time_us);
  if (report.commit.rss) field(json, "rss", *report.commit.rss);
  json.EndObject();
}

std::string render_json(const Report& report) {
  Writer json;
  json.StartObject();
  field(json, "runtime", report.process);
  field(json, "processes", std::max<uint64_t>(report.time_processes, report.by_process.size()));
  if (report.process.pid) field(json, "pid", report.process.pid);
  if (!report.has_only_time) field(json, "snapshots", report.snapshot_count);
  if (report.snapshot_count) write_snapshot(json, report);
  if (!report.warnings.empty()) list(json, "warnings", report.warnings);
  if (!report.has_only_time) write_verdict_members(json, report);
  if (report.time) field(json, "time", *report.time);
  if (report.commit.compaction) field(json, "compaction", *report.commit.compaction);
  write_process_members(json, report);
  write_other_processes(json, report);
  write_timeline_members(json, report);
  const bool is_from_outside = trigger_of(report.commit) == format::Trigger::outside;
  if (is_from_outside) write_native_members(json, report);
  if (report.snapshot_count == 0 || is_from_outside) {  // the rest is of pages
    json.EndObject();
    return json.text();
  }
  list(json, "heaps", report.heaps);
  write_region_members(json, report);
  field(json, "pages", report.pages);
  if (!is_partial(report.commit)) field(json, "large", report.large);
  if (report.free.count) field(json, "free", report.free);
  list(json, "size_classes", report.size_classes);
  field(json, "type_count", report.type_count);
  list(json, "types", report.types);
  write_blame_members(json, report);
  write_native_members(json, report);
  json.EndObject();
  return json.text();
}

}  // namespace pagescope
