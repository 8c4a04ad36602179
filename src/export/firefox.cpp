#include "export/firefox.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "export/firefox_stacks.h"
#include "export/firefox_timeline.h"

namespace pagescope {
namespace firefox {
namespace {

// The viewer upgrades these to its own.
constexpr uint64_t kProcessedVersion = 55;
constexpr uint64_t kGeckoVersion = 31;
constexpr uint64_t kIntervalMs = 1;

struct CategoryStyle {
  const char* name;
  const char* color;
};

// In the order of Category. The viewer needs a grey one as its default.
constexpr std::array<CategoryStyle, 5> kCategories{{{"Other", "grey"},
                                                    {"Site or holder", "blue"},
                                                    {"Type", "yellow"},
                                                    {"Collection", "orange"},
                                                    {"Snapshot", "green"}}};

std::string runtime_of(const format::Process& process) {
  return printable(process.runtime + " " + process.version);
}

std::string title_of(const ExportRequest& request) {
  return fmt::format("{} bytes in {}snapshot {}{}", name_of(request.measure),
                     request.origin.commit.exact ? "" : "inexact ", request.origin.snapshot_index,
                     sampling_note(request) ? " (sites are sampled)" : "");
}

uint64_t last_time_us(const Timeline& timeline) {
  uint64_t last = 0;
  for (const TimePoint& point : timeline.points) last = std::max(last, point.time_us);
  for (const format::Collection& collection : timeline.collections)
    last = std::max(last, collection.time_us + collection.pause_us);
  return last;
}

void write_meta(Writer& json, const format::Process& process, const Timeline& timeline) {
  field(json, "preprocessedProfileVersion", kProcessedVersion);
  field(json, "version", kGeckoVersion);
  field(json, "product", runtime_of(process));
  field(json, "importedFrom", "pagescope");
  field(json, "processType", Index{0});
  field(json, "stackwalk", Index{0});
  field(json, "interval", kIntervalMs);
  field(json, "startTime", process.started_unix_ms);
  field(json, "profilingStartTime", Index{0});
  // The range excludes its end.
  json.Key("profilingEndTime");
  json.Double(milliseconds(last_time_us(timeline)) + kIntervalMs);
  for (const char* flag : {"symbolicated", "symbolicationNotSupported", "usesOnlyOneStackType",
                           "sourceCodeIsNotOnSearchfox"})
    field(json, flag, true);
  each(json, "categories", kCategories, [&](const CategoryStyle& category) {
    object(json, [&] {
      field(json, "name", category.name);
      field(json, "color", category.color);
      list(json, "subcategories", std::array{"Other"});
    });
  });
  write_marker_schema(json);
}

void write_thread(Writer& json, const ExportRequest& request, const Timeline& timeline) {
  const format::Process& process = request.origin.process;
  field(json, "name", title_of(request));
  field(json, "processName", runtime_of(process));
  field(json, "processType", "default");
  field(json, "isMainThread", true);
  field(json, "pid", std::to_string(process.pid));
  field(json, "tid", process.pid);
  for (const char* start : {"processStartupTime", "registerTime"}) field(json, start, Index{0});
  for (const char* end : {"processShutdownTime", "unregisterTime"}) {
    json.Key(end);
    json.Null();
  }
  empty_list(json, "pausedRanges");
  Strings strings;
  write_call_tree(json, stacks_of(request.snapshot, request.measure, request.source),
                  request.origin.commit.time_us, strings);
  write_markers(json, timeline, strings);
  list(json, "stringArray", strings.rows());
}

void write_profile(Writer& json, const ExportRequest& request, const Timeline& timeline) {
  const format::Process& process = request.origin.process;
  member(json, "meta", [&] { write_meta(json, process, timeline); });
  empty_list(json, "libs");
  write_counters(json, timeline, std::to_string(process.pid));
  list_of_one(json, "threads", [&] { write_thread(json, request, timeline); });
}

}  // namespace
}  // namespace firefox

void export_firefox(const ExportRequest& request, const Timeline& timeline, Output& output) {
  Writer json;
  json.SetIndent(' ', 0);
  json.SetFormatOptions(rapidjson::kFormatSingleLineArray);
  object(json, [&] { firefox::write_profile(json, request, timeline); });
  output.write(json.text());
}

}  // namespace pagescope
