#include <fmt/core.h>
#include <unistd.h>

#include "cli/snapshot_path.h"
#include "cli/verbs/verbs.h"
#include "query/time_samples.h"
#include "report/json/diff_json.h"
#include "report/json/time_json.h"
#include "report/text/diff_text.h"
#include "report/text/time_text.h"

namespace pagescope::cli {
namespace {

TimeUsage time_in(const Capture& capture) {
  const TimeProfile profile = load_time_profile(capture);
  tell_each(profile.warnings);
  return time_usage_of(TimeSelection(profile, {}), 0);
}

std::string diff_of_time(const std::string& first, const std::string& second, size_t top,
                         bool json) {
  for (const std::string& path : {first, second})
    if (const SnapshotPath split = parse_snapshot_path(path); !split.choice.empty())
      throw Error(fmt::format("--by cpu compares whole runs; leave out the @{}", split.choice));
  const TimeUsage before = time_in(Capture(first));
  const TimeUsage after = time_in(Capture(second));
  if (before.mode != after.mode)
    throw Error(
        fmt::format("one was sampled by {} and the other by {}; record both with the same --time",
                    before.mode, after.mode));
  const TimeDiff diff = time_diff_of(before, after);
  if (!json) return time_diff_text(diff, top, style_for(STDOUT_FILENO));
  Writer writer;
  object(writer, [&] { write_time_diff(writer, diff, top); });
  return writer.text();
}

int diff(Arguments& arguments) {
  std::string first;
  std::string second;
  std::string by;
  bool json = false;
  std::optional<size_t> top;
  arguments.required("BEFORE", "", first, "A capture, or one snapshot as FILE@N or FILE@peak");
  arguments.required("AFTER", "", second, "Another, of the same run or of a different one");
  arguments.flag("--json", json, "Print JSON for scripts");
  arguments.optional("--by", "VIEW", by, "cpu compares only the samples of time");
  arguments.number("--top", top,
                   fmt::format("Rows to list; 0 lists all (default: {})", kDefaultTop));
  arguments.parse();

  const size_t rows = top.value_or(kDefaultTop);
  if (!by.empty() && by != "cpu")
    throw Error("the only view of diff is --by cpu; leave out --by for all");
  if (!by.empty()) {
    print(diff_of_time(first, second, rows, json));
    return kExitDone;
  }
  Footprint before = open_footprint(first);
  Footprint after = open_footprint(second);
  for (Footprint* footprint : {&before, &after})
    if (const Capture capture(footprint->path);
        before.path != after.path && has_time_samples(capture))
      footprint->time = time_in(capture);
  print(json ? render_diff_json(before, after, rows)
             : render_diff_text(before, after, rows, style_for(STDOUT_FILENO)));
  return kExitDone;
}

}  // namespace

const Verb kDiff{"diff", "Show what changed between two snapshots or two runs",
                 "  pagescope diff before.pgs after.pgs\n"
                 "  pagescope diff heap.pgs@0 heap.pgs@peak --json --top 0",
                 diff};

}  // namespace pagescope::cli
