#include "export/firefox.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "export/firefox_stacks.h"
#include "export/firefox_threads.h"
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
constexpr std::array<CategoryStyle, 8> kCategories{{{"Other", "grey"},
                                                    {"Site or holder", "blue"},
                                                    {"Type", "yellow"},
                                                    {"Collection", "orange"},
                                                    {"Snapshot", "green"},
                                                    {"Running", "blue"},
                                                    {"Compiler", "purple"},
                                                    {"Waiting", "lightblue"}}};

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

// `time` is null for a snapshot.
void write_meta(Writer& json, const format::Process& process, const Timeline& timeline,
                const TimeProfile* time) {
  field(json, "preprocessedProfileVersion", kProcessedVersion);
  field(json, "version", kGeckoVersion);
  field(json, "product", runtime_of(process));
  field(json, "importedFrom", "pagescope");
  field(json, "processType", Index{0});
  field(json, "stackwalk", Index{0});
  json.Key("interval");
  json.Double(time && !time->counts_faults() ? milliseconds(time->interval) : kIntervalMs);
  field(json, "startTime", process.started_unix_ms);
  field(json, "profilingStartTime", Index{0});
  // The range excludes its end.
  json.Key("profilingEndTime");
  json.Double(
      milliseconds(std::max(last_time_us(timeline), time ? time->end_us + time->interval : 0)) +
      kIntervalMs);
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

// The first thread has the markers.
void write_thread(Writer& json, const format::Process& process, const TimeThread& thread,
                  const Timeline* timeline, const std::function<void(Strings&)>& write_samples) {
  object(json, [&] {
    field(json, "name", printable(thread.name));
    field(json, "processName", runtime_of(process));
    field(json, "processType", "default");
    field(json, "isMainThread", timeline != nullptr);
    field(json, "pid", std::to_string(process.pid));
    field(json, "tid", uint64_t{thread.id});
    for (const char* start : {"processStartupTime", "registerTime"}) field(json, start, Index{0});
    for (const char* end : {"processShutdownTime", "unregisterTime"}) {
      json.Key(end);
      json.Null();
    }
    empty_list(json, "pausedRanges");
    Strings strings;
    write_samples(strings);
    write_markers(json, timeline ? *timeline : Timeline{}, strings);
    list(json, "stringArray", strings.rows());
  });
}

void write_profile(const format::Process& process, const Timeline& timeline,
                   const TimeProfile* time, Output& output,
                   const std::function<void(Writer&)>& write_threads) {
  Writer json;
  json.SetIndent(' ', 0);
  json.SetFormatOptions(rapidjson::kFormatSingleLineArray);
  object(json, [&] {
    member(json, "meta", [&] { write_meta(json, process, timeline, time); });
    empty_list(json, "libs");
    write_counters(json, timeline, time ? time->rss : std::vector<format::RssReading>(),
                   std::to_string(process.pid));
    json.Key("threads");
    json.StartArray();
    write_threads(json);
    json.EndArray();
  });
  output.write(json.text());
}

}  // namespace
}  // namespace firefox

void export_firefox(const ExportRequest& request, const Timeline& timeline, Output& output) {
  using namespace firefox;
  const format::Process& process = request.origin.process;
  const TimeThread thread{process.pid, static_cast<uint32_t>(process.pid), title_of(request)};
  write_profile(process, timeline, nullptr, output, [&](Writer& json) {
    write_thread(json, process, thread, &timeline, [&](Strings& strings) {
      CallTree tree(strings);
      for (const WeightedStack& stack :
           stacks_of(request.snapshot, request.measure, request.source))
        tree.add_sample(tree.add_stack(stack.frames, Category::path, Category::type), stack.bytes,
                        request.origin.commit.time_us);
      tree.write(json, "bytes");
    });
  });
}

void export_firefox(const TimeRequest& request, const Timeline& timeline, Output& output) {
  using namespace firefox;
  const TimeProfile& time = request.selection.profile;
  const SampledCalls calls(time);
  const TimeThread none{request.process.pid, static_cast<uint32_t>(request.process.pid),
                        "no samples"};
  std::vector<Track> tracks = tracks_of(request.selection);
  if (tracks.empty()) tracks.push_back({&none, {}});
  write_profile(request.process, timeline, &time, output, [&](Writer& json) {
    for (const Track& track : tracks)
      write_thread(json, request.process, *track.thread,
                   &track == tracks.data() ? &timeline : nullptr,
                   [&](Strings& strings) { write_track(json, track, time, calls, strings); });
  });
}

}  // namespace pagescope
