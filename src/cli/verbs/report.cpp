#include "report/model/report.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/snapshot_choice.h"
#include "cli/time_focus.h"
#include "cli/verbs/verbs.h"
#include "query/merge.h"
#include "query/reports.h"
#include "query/time_samples.h"
#include "report/json/json.h"
#include "report/model/report_sum.h"
#include "report/text/peak_hint.h"
#include "report/text/text.h"
#include "report/text/views.h"
#include "text/units.h"

namespace pagescope::cli {
namespace {

void tell_of_other_captures(const Report& figures) {
  std::vector<std::string> files;
  for (const format::OtherProcess& other : figures.other_processes)
    if (!other.capture.empty()) files.push_back(other.capture);
  if (!files.empty())
    tell(fmt::format("the same run wrote {}, such as {}; name them all for one report",
                     format_count(files.size(), "other capture"), files.front()));
}

int show_time(const Report& figures, bool json) {
  tell_each(figures.warnings);
  print(json ? render_json(figures) : render_text(figures, style_for(STDOUT_FILENO)));
  return kExitDone;
}

int report(Arguments& arguments) {
  std::vector<std::string> paths;
  bool json = false;
  std::string snapshot;
  std::string by;
  Focus focus;
  std::optional<size_t> top;
  arguments.repeatable("FILE", "", paths, "A capture, or several to merge");
  arguments.flag("--json", json, "Print JSON for scripts");
  add_snapshot_option(arguments, snapshot);
  arguments.optional("--type", "NAME", focus.type, "Only objects of this type");
  arguments.optional("--holder", "PATH", focus.holder, "Only what this root or path holds");
  arguments.optional("--by", "VIEW", by,
                     "type, holder, retained, site, package, size, time, cpu, function, allocated, "
                     "native or mapping");
  const TimeFocusOptions time_options(arguments);
  std::string function;
  arguments.optional("--function", "NAME", function,
                     "The time in this function, with its callers and callees");
  arguments.number("--top", top,
                   fmt::format("Rows to list; 0 lists all (default: {})", kDefaultTop));
  arguments.parse();
  if (paths.empty()) throw Error("FILE is required; see `pagescope report --help`");

  paths = distinct_files(paths);
  TimeFocus time_focus = time_options.focus();
  time_focus.function = function;
  const bool is_of_heap = !snapshot.empty() || !focus.type.empty() || !focus.holder.empty();
  if (by == "cpu" || time_focus.is_set()) {
    if (is_of_heap || !(by.empty() || by == "cpu"))
      throw Error(
          "--by cpu, --thread, --from, --to and --function are for samples of time; leave out the "
          "options that are for a snapshot");
    if (paths.size() > 1 && (time_focus.from_us || time_focus.to_us != UINT64_MAX))
      throw Error("each process has its own clock, so --from and --to take one file");
    return show_time(make_time_report(paths, top.value_or(kDefaultTop), time_focus), json);
  }
  if ((by == "time" || by == "native" || by == "mapping") &&
      !(focus.type.empty() && focus.holder.empty()))
    throw Error("--by " + by + " covers the whole process; leave out --type and --holder");
  check_view(by, focus);
  if (by == "time" && paths.size() > 1) throw Error("--by time covers one process; give one file");

  const bool whole = by.empty() && !is_of_heap;
  const auto choose = [&](const Capture& capture) { return choose_snapshot(capture, snapshot); };
  const auto report_alone = [&](const Capture& capture) {
    const auto ledger_only = whole || by == "time" ? make_ledger_report(capture) : std::nullopt;
    Report alone = ledger_only
                       ? *ledger_only
                       : make_report(capture, choose(capture), top.value_or(kDefaultTop), focus);
    if (by == "time" || (whole && has_timeline(capture))) add_timeline(alone, capture);
    return alone;
  };
  std::optional<Capture> only;
  if (paths.size() == 1) only.emplace(paths.front());
  if (only && whole && has_only_time(*only))
    return show_time(make_time_report(paths, top.value_or(kDefaultTop), {}), json);
  Report figures =
      only ? report_alone(*only) : merge_reports(paths, choose, top.value_or(kDefaultTop), focus);
  if (json || whole) add_time(figures, paths, top.value_or(kDefaultTop));
  tell_each(figures.warnings);
  if (only) tell_of_other_captures(figures);
  if (json) {
    print(render_json(figures));
    return kExitDone;
  }
  TextStyle style = style_for(STDOUT_FILENO);
  style.one_screen = !top;
  const bool drills_down = !by.empty() || !figures.selection.empty();
  print(drills_down ? render_view(figures, by, style) : render_text(figures, style));
  if (!drills_down && snapshot.empty()) print(peak_hint(figures, style));
  return kExitDone;
}

}  // namespace

const Verb kReport{"report", "Say where the memory is, who holds it, and what to change",
                   "  pagescope report heap.pgs\n"
                   "  pagescope report pagescope-*.pgs\n"
                   "  pagescope report heap.pgs --snapshot peak --by retained\n"
                   "  pagescope report heap.pgs --type Main.Order\n"
                   "  pagescope report heap.pgs --by cpu --from 12m --to 13m\n"
                   "  pagescope report heap.pgs --json --top 0",
                   report};

}  // namespace pagescope::cli
