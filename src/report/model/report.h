// The figures of a report. Text and JSON render this one struct, so they cannot disagree.
#pragma once

#include <string>
#include <vector>

#include "analysis/blame/coverage.h"
#include "analysis/blame/fix_together.h"
#include "analysis/blame/functions.h"
#include "analysis/blame/holders.h"
#include "analysis/blame/packages.h"
#include "analysis/blame/sites.h"
#include "analysis/blame/types.h"
#include "analysis/holders/retained.h"
#include "analysis/native/owners.h"
#include "analysis/pages/heaps.h"
#include "analysis/pages/humongous.h"
#include "analysis/pages/occupancy.h"
#include "analysis/pages/sizes.h"
#include "analysis/pages/totals.h"
#include "analysis/time/time_usage.h"
#include "analysis/verdict/peak.h"
#include "analysis/verdict/timeline.h"
#include "model/context.h"
#include "report/model/process_row.h"

namespace pagescope {

constexpr size_t kDefaultTop = 15;

// A merged report has the first death and the first failure that any of its processes had.
struct Report : SnapshotContext {
  // Only in a merged report, whose snapshot has no index or time.
  std::vector<ProcessRow> by_process;  // the worst first
  std::vector<std::string> partial;    // a sentence for each thing that only some recorded
  bool is_pss_estimated = false;       // it was not read in all the processes at one moment

  uint64_t dead_pid = 0;

  Verdict verdict;
  std::optional<Peak> peak;                   // if it was well above this snapshot
  std::optional<format::Commit> peak_commit;  // of the last peak up to this snapshot, however low
  Coverage coverage;
  std::optional<Timeline> timeline;
  std::optional<format::EarlyLedger> late_ledger;  // if no snapshot came after it
  std::optional<TimeUsage> time;
  bool has_only_time = false;
  size_t time_processes = 1;  // if it has only the time

  std::vector<HeapUsage> heaps;
  PageTotals pages;
  PageTotals large;
  PageTotals free;
  std::vector<SizeClass> size_classes;
  std::optional<RegionHeap> regions;
  std::optional<Humongous> humongous;  // `top` does not cut it: the advice needs all of it
  std::vector<TypeUsage> types;        // the first `top` of `type_count`
  size_t type_count = 0;
  std::optional<FixTogether> fix_together;
  std::vector<RootUsage> roots;
  std::optional<Retention> retention;  // not for one type
  std::vector<SizeUsage> sizes;
  std::optional<uint64_t> sites_rate;  // without it, the next four are empty
  std::vector<LineUsage> lines;
  std::vector<PackageUsage> packages;
  Allocations allocated;
  std::vector<FunctionUsage> functions;
  std::vector<Allocated> finalizable;
  std::optional<NativeUsage> native;
  // The lengths of the lists before `top` cut them. The first keep_top sets them.
  bool has_counts = false;
  size_t root_count = 0;
  size_t path_count = 0;
  size_t line_count = 0;
  size_t retained_count = 0;
  size_t package_count = 0;
  size_t function_count = 0;
  size_t owner_count = 0;
  size_t mapping_count = 0;

  // If not empty, the lists above cover only what this sentence says.
  std::string selection;
  bool selects_holder = false;
  size_t top = 0;  // rows that a list may have; 0 for no limit
};

// A type and a holder as the user typed them; empty for all.
struct Focus {
  std::string type;
  std::string holder;
};

// All but the peak, the timeline and the late ledger, which come from other parts of the capture.
Report report_of(SnapshotContext context, const Snapshot& snapshot, size_t top = kDefaultTop,
                 const Focus& focus = {});

// The steps of report_of that a merge repeats.
Selection select_focus(const Snapshot& snapshot, const Focus& focus, Report& report);
void add_lists(Report& report, const Snapshot& snapshot, const Selection& selection);
// It may be called again, with fewer rows.
void keep_top(Report& report, size_t top);

}  // namespace pagescope
