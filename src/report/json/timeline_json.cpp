#include "report/json/timeline_json.h"

#include "report/json/verdict_json.h"

namespace pagescope {

void write(Writer& json, const TimePoint& point) {
  object(json, [&] {
    field(json, "index", point.index);
    field(json, "time_us", point.time_us);
    field(json, "trigger", point.trigger);
    field(json, "exact", point.exact);
    if (point.rss) field(json, "rss", *point.rss);
    if (point.live_bytes) field(json, "live_bytes", *point.live_bytes);
    if (point.waste_bytes) field(json, "waste_bytes", *point.waste_bytes);
    if (point.malloc_bytes) field(json, "malloc_bytes", *point.malloc_bytes);
    if (point.mapped_bytes) field(json, "mapped_bytes", *point.mapped_bytes);
  });
}

void write(Writer& json, const Pauses& pauses) {
  object(json, [&] {
    field(json, "count", pauses.count);
    field(json, "full", pauses.full);
    field(json, "pause_us", pauses.pause_us);
    field(json, "longest_pause_us", pauses.longest_pause_us);
  });
}

void write(Writer& json, const Growth::Reading& reading) {
  object(json, [&] {
    field(json, "index", reading.index);
    field(json, "live_bytes", reading.live_bytes);
    field(json, "pinned_bytes", reading.pinned_bytes);
  });
}

void write(Writer& json, const Growth& growth) {
  object(json, [&] {
    field(json, "name", growth.name);
    field(json, "cause", growth.leak ? "leak" : "fragmentation");
    field(json, "exact", growth.exact);
    if (growth.is_native) field(json, "native", true);
    if (!growth.holder.empty()) field(json, "holder", growth.holder);
    if (growth.site) field(json, "site", *growth.site);
    field(json, "first", growth.first);
    field(json, "last", growth.last);
  });
}

void write(Writer& json, const Timeline& timeline) {
  object(json, [&] {
    list(json, "points", timeline.points);
    if (timeline.pauses.count) field(json, "collections", timeline.pauses);
    if (timeline.growth_judged) list(json, "growing", timeline.growing);
  });
}

void write_timeline_members(Writer& json, const Report& report) {
  if (report.timeline) field(json, "timeline", *report.timeline);
  if (!report.late_ledger) return;
  json.Key("late_ledger");
  object(json, [&] {
    field(json, "trigger", report.late_ledger->trigger);
    field(json, "time_us", report.late_ledger->time_us);
    field(json, "rss", report.late_ledger->ledger.rss);
  });
}

}  // namespace pagescope
