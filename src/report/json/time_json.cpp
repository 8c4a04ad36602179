#include "report/json/time_json.h"

namespace pagescope {

static void write_name(Writer& json, const FunctionName& function) {
  field(json, "name", function.name);
  if (!function.file.empty()) field(json, "file", function.file);
  if (!function.library.empty()) field(json, "library", function.library);
}

static void write_share(Writer& json, const TimeShare& share) {
  field(json, "self", share.self);
  field(json, "total", share.total);
}

static void write(Writer& json, const FunctionTime::Line& line) {
  object(json, [&] {
    field(json, "line", uint64_t{line.line});
    write_share(json, line);
  });
}

static void write(Writer& json, const FunctionTime::Neighbour& neighbour) {
  object(json, [&] {
    write_name(json, neighbour);
    field(json, "samples", neighbour.samples);
  });
}

static void write(Writer& json, const FunctionTime& function) {
  object(json, [&] {
    write_name(json, function);
    write_share(json, function);
    list(json, "lines", function.lines);
    list(json, "callers", function.callers);
    list(json, "callees", function.callees);
  });
}

static void write(Writer& json, const LineTime& line) {
  object(json, [&] {
    field(json, "file", line.file);
    field(json, "line", uint64_t{line.line});
    field(json, "function", line.function);
    write_share(json, line);
  });
}

static void write(Writer& json, const ThreadTime& thread) {
  object(json, [&] {
    field(json, "id", uint64_t{thread.id});
    field(json, "pid", thread.pid);
    field(json, "name", thread.name);
    field(json, "samples", thread.samples);
  });
}

static void write_lists(Writer& json, const TimeLists& lists) {
  field(json, "samples", lists.samples);
  list(json, "functions", lists.functions);
  list(json, "lines", lists.lines);
}

static void write(Writer& json, const RssRise& rise) {
  object(json, [&] {
    field(json, "from_us", rise.from.time_us);
    field(json, "to_us", rise.to.time_us);
    field(json, "from_rss", rise.from.bytes);
    field(json, "to_rss", rise.to.bytes);
    write_lists(json, rise);
  });
}

void write(Writer& json, const TimeUsage& time) {
  object(json, [&] {
    field(json, "mode", time.mode);
    field(json, time.counts_faults() ? "interval_faults" : "interval_us", time.interval);
    field(json, "from_us", time.start_us);
    field(json, "to_us", time.end_us);
    field(json, "unreadable", time.unreadable);
    field(json, "lost", time.lost);
    field(json, "idle_threads", time.idle_threads);
    json.Key("activities");
    object(json, [&] {
      for (size_t number = 0; number < time.activities.size(); ++number)
        field(json, name_of(static_cast<Activity>(number)), time.activities[number]);
    });
    field(json, "function_count", time.function_count);
    field(json, "line_count", time.line_count);
    field(json, "thread_count", time.thread_count);
    write_lists(json, time);
    list(json, "threads", time.threads);
    if (time.rise) field(json, "rss_rise", *time.rise);
  });
}

static void write(Writer& json, const TimeChange& change) {
  object(json, [&] {
    field(json, "before", change.before);
    field(json, "after", change.after);
    json.Key("change");
    json.Int64(static_cast<int64_t>(change.after - change.before));
  });
}

static void write(Writer& json, const FunctionChange& function) {
  object(json, [&] {
    write_name(json, function);
    field(json, "self", function.self);
    field(json, "total", function.total);
  });
}

void write_time_diff(Writer& json, TimeDiff diff, size_t top) {
  json.Key("time");
  object(json, [&] {
    field(json, "mode", diff.mode);
    field(json, "unit", TimeUnit{diff.mode}.counts_faults() ? "faults" : "microseconds");
    field(json, "all", diff.all);
    field(json, "collector", diff.collector);
    field(json, "function_count", diff.functions.size());
    if (top && diff.functions.size() > top) diff.functions.resize(top);
    list(json, "functions", diff.functions);
  });
}

}  // namespace pagescope
