#include "report/model/report.h"

#include "analysis/verdict/diagnosis.h"
#include "base/error.h"

namespace pagescope {

namespace {

// A run that ended badly is never healthy, whatever an earlier snapshot shows.
void add_verdict(Report& report, const Snapshot& snapshot) {
  report.dead_pid = report.death ? report.process.pid : 0;
  report.verdict = report.death ? judge_death(*report.death, report.commit, snapshot, report.types,
                                              report.process)
                                : judge(report.commit, snapshot, report.types, report.process);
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
  for (TypeUsage& type : report.types) type.whole &= !is_partial(report.commit);
  report.roots = usage_by_root(snapshot, selection);
  report.sizes = usage_by_size(snapshot, selection);
  if (!snapshot.branches.empty() && !selection.type)
    report.retention = retention_of(HolderTree(snapshot), selection);
  // In a capture with no tree of holders, samples are not tied to holders.
  if (!snapshot.samples || (selection.holder && snapshot.branches.empty())) return;
  report.sites_rate = snapshot.samples->rate;
  report.lines = usage_by_site(snapshot, selection);
  report.packages = usage_by_package(snapshot, selection);
  if (selection.holder) return;  // the rest is of dead objects too
  report.allocated = allocations_of(snapshot, selection);
  report.functions = usage_by_function(snapshot, selection);
}

// The lists inside a row stay whole, so that they add up to it.
void keep_top(Report& report, size_t top) {
  report.top = top;
  if (!std::exchange(report.has_counts, true)) {
    report.root_count = report.roots.size();
    for (const RootUsage& root : report.roots) report.path_count += root.paths.size();
    report.line_count = report.lines.size();
    report.package_count = report.packages.size();
    report.retained_count = report.retention ? report.retention->roots.size() : 0;
    report.function_count = report.functions.size();
    report.owner_count = report.native ? report.native->owners.size() : 0;
    report.mapping_count = report.native ? report.native->mappings.size() : 0;
  }
  const auto keep = [top](auto&... lists) {
    (lists.resize(top ? std::min(top, lists.size()) : lists.size()), ...);
  };
  keep(report.types, report.roots, report.lines, report.functions, report.allocated.by_type,
       report.allocated.by_line);
  keep(report.packages);
  if (report.retention) keep(report.retention->roots, report.retention->shared);
  if (report.native) keep(report.native->owners, report.native->sites, report.native->mappings);
}

Report report_of(SnapshotContext context, const Snapshot& snapshot, size_t top,
                 const Focus& focus) {
  Report report;
  static_cast<SnapshotContext&>(report) = std::move(context);
  report.warnings.insert(report.warnings.end(), snapshot.warnings.begin(), snapshot.warnings.end());
  report.heaps = usage_by_heap(report.commit, snapshot);
  report.pages = total_of(snapshot, PageGroup::pages);
  report.large = total_of(snapshot, PageGroup::large);
  report.free = total_of(snapshot, PageGroup::free);
  report.size_classes = size_classes_of(snapshot);
  report.regions = region_heap_of(report.commit, snapshot);
  report.humongous = humongous_in(report.regions);
  report.types = usage_by_type(snapshot);
  report.fix_together = fix_together(snapshot, report.types);
  report.native = native_usage_of(snapshot);
  add_verdict(report, snapshot);
  report.finalizable = finalizable_of(snapshot);
  find_line_of_handles(report.verdict, report.finalizable);
  report.coverage = coverage_of(snapshot, report.types);
  add_lists(report, snapshot, select_focus(snapshot, focus, report));
  keep_top(report, top);
  return report;
}

}  // namespace pagescope
