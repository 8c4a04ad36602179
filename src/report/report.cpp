#include "report/report.h"

#include "capture/errors.h"

namespace pagescope {

namespace {

// A run that ended badly is never healthy, whatever an earlier snapshot shows.
void add_verdict(Report& report, const Capture& capture, const Snapshot& snapshot) {
  report.death = capture.death();
  report.failure = capture.failure();
  report.dead_pid = report.death ? capture.process().pid : 0;
  report.other_processes = capture.other_processes();
  report.verdict = report.death ? judge_death(*report.death, report.commit, snapshot, report.types)
                                : judge(report.commit, snapshot, report.types);
  if (report.failure && report.verdict.cause == Cause::healthy)
    report.verdict.cause = Cause::unknown;
}

}  // namespace

Selection select_focus(const Snapshot& snapshot, const Focus& focus, Report& report) {
  Selection selection;
  if (!focus.type.empty()) {
    selection.type = find_type(snapshot, focus.type);
    report.selection = "Only " + snapshot.types.names()[index_of(*selection.type)];
  }
  if (focus.holder.empty()) return selection;
  if (snapshot.holders.empty())
    throw Error("this snapshot has no holders; record one with PAGESCOPE_HOLDERS=1");
  selection.holder = find_holder(snapshot, focus.holder);
  report.selection += (selection.type ? " held by " : "Only what is held by ") + *selection.holder;
  report.selects_holder = true;
  return selection;
}

void add_lists(Report& report, const Snapshot& snapshot, const Selection& selection) {
  if (!report.selection.empty()) report.types = usage_by_type(snapshot, selection);
  report.type_count = report.types.size();
  // That format does not say what the garbage was.
  for (TypeUsage& type : report.types) type.whole &= !is_imported(report.commit);
  report.roots = usage_by_root(snapshot, selection);
  report.sizes = usage_by_size(snapshot, selection);
  if (!snapshot.samples || selection.holder) return;  // a sample has no holder
  report.sites_rate = snapshot.samples->rate;
  report.lines = usage_by_site(snapshot, selection);
  report.allocated = allocations_of(snapshot, selection);
  report.functions = usage_by_function(snapshot, selection);
}

// The lists inside a row stay whole, so that they add up to it.
void keep_top(Report& report, size_t top) {
  report.top = top;
  report.root_count = report.roots.size();
  for (const RootUsage& root : report.roots) report.path_count += root.paths.size();
  report.line_count = report.lines.size();
  report.function_count = report.functions.size();
  const auto keep = [top](auto&... lists) {
    (lists.resize(top ? std::min(top, lists.size()) : lists.size()), ...);
  };
  keep(report.types, report.roots, report.lines, report.functions, report.allocated.by_type,
       report.allocated.by_line);
}

Report make_report(const Capture& capture, size_t snapshot_index, size_t top, const Focus& focus) {
  return make_report(capture, snapshot_index, capture.load(snapshot_index), top, focus);
}

Report make_report(const Capture& capture, size_t snapshot_index, const Snapshot& snapshot,
                   size_t top, const Focus& focus) {
  Report report;
  report.process = capture.process();
  report.snapshot_count = capture.snapshot_count();
  report.snapshot_index = snapshot_index;
  report.commit = capture.snapshot(snapshot_index).commit;
  report.warnings = capture.warnings(snapshot_index);
  report.late_ledger = ledger_after_snapshots(capture);
  report.pages = total_of(snapshot, PageGroup::pages);
  report.large = total_of(snapshot, PageGroup::large);
  report.free = total_of(snapshot, PageGroup::free);
  report.size_classes = size_classes_of(snapshot);
  report.heap = region_heap_of(report.commit, snapshot);
  report.humongous = humongous_in(report.heap, report.process.version);
  report.types = usage_by_type(snapshot);
  report.fix_together = fix_together(snapshot, report.types);
  add_verdict(report, capture, snapshot);
  report.coverage = coverage_of(snapshot, report.types);
  try {
    report.peak = peak_before(capture, snapshot_index);
  } catch (const Damaged&) {
    report.warnings.push_back("the peak's snapshot is damaged, so the report leaves it out");
  }
  add_lists(report, snapshot, select_focus(snapshot, focus, report));
  keep_top(report, top);
  return report;
}

std::optional<Report> make_ledger_report(const Capture& capture) {
  if (capture.snapshot_count() > 0) return std::nullopt;
  const auto late = ledger_after_snapshots(capture);
  if (!late) return std::nullopt;
  Report report;
  report.process = capture.process();
  report.late_ledger = late;
  report.commit = {0, late->trigger, /*exact=*/true, late->time_us, late->ledger.rss, late->ledger,
                   {}};
  report.warnings = capture.warnings(std::nullopt);
  add_verdict(report, capture, {});
  return report;
}

void add_timeline(Report& report, const Capture& capture) {
  const Timeline& timeline = report.timeline.emplace(timeline_of(capture));
  report.warnings.insert(report.warnings.end(), timeline.warnings.begin(), timeline.warnings.end());
}

}  // namespace pagescope
