// The figures of a report. Text and JSON render this one struct, so they cannot disagree.
#pragma once

#include <string>
#include <vector>

#include "analysis/coverage.h"
#include "analysis/fix_together.h"
#include "analysis/functions.h"
#include "analysis/holders.h"
#include "analysis/humongous.h"
#include "analysis/occupancy.h"
#include "analysis/peak.h"
#include "analysis/sites.h"
#include "analysis/sizes.h"
#include "analysis/timeline.h"
#include "analysis/totals.h"
#include "analysis/types.h"
#include "capture/capture.h"
#include "report/process_row.h"

namespace pagescope {

constexpr size_t kDefaultTop = 15;

struct Report {
  format::Process process;
  size_t snapshot_count = 0;
  size_t snapshot_index = 0;
  format::Commit commit;
  std::vector<std::string> warnings;
  // Only in a merged report, whose snapshot has no index or time.
  std::vector<ProcessRow> by_process;  // the worst first
  std::vector<std::string> partial;    // a sentence for each thing that only some recorded

  // In a merged report, the first of each that any process had.
  std::optional<format::Ending> death;    // it ran out of memory
  std::optional<format::Ending> failure;  // the profiler stopped early
  uint64_t dead_pid = 0;
  std::vector<format::OtherProcess> other_processes;  // of the same run

  Verdict verdict;
  std::optional<Peak> peak;  // if it was well above this snapshot
  Coverage coverage;
  std::optional<Timeline> timeline;
  std::optional<format::EarlyLedger> late_ledger;  // if no snapshot came after it

  PageTotals pages;
  PageTotals large;
  PageTotals free;
  std::vector<SizeClass> size_classes;
  std::optional<RegionHeap> heap;
  std::optional<Humongous> humongous;  // `top` does not cut it: the advice needs all of it
  std::vector<TypeUsage> types;        // the first `top` of `type_count`
  size_t type_count = 0;
  std::optional<FixTogether> fix_together;
  std::vector<RootUsage> roots;
  std::vector<SizeUsage> sizes;
  std::optional<uint64_t> sites_rate;  // without it, the next three are empty
  std::vector<LineUsage> lines;
  Allocations allocated;
  std::vector<FunctionUsage> functions;
  // Before `top` cut the lists.
  size_t root_count = 0;
  size_t path_count = 0;
  size_t line_count = 0;
  size_t function_count = 0;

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

Report make_report(const Capture& capture, size_t snapshot_index, size_t top = kDefaultTop,
                   const Focus& focus = {});
// For a caller that has loaded that snapshot already.
Report make_report(const Capture& capture, size_t snapshot_index, const Snapshot& snapshot,
                   size_t top = kDefaultTop, const Focus& focus = {});

// For a capture that has a ledger and no snapshot; else nothing. Its `snapshot_count` is 0.
std::optional<Report> make_ledger_report(const Capture& capture);
// A step of its own, because it decodes several snapshots.
void add_timeline(Report& report, const Capture& capture);

// The steps of make_report that a merge repeats.
Selection select_focus(const Snapshot& snapshot, const Focus& focus, Report& report);
void add_lists(Report& report, const Snapshot& snapshot, const Selection& selection);
void keep_top(Report& report, size_t top);

struct TextStyle {
  size_t columns = 100;
  bool colour = false;
  bool one_screen = true;  // leave out the detailed tables, and the types that do not fit
};

std::string render_text(const Report& report, const TextStyle& style);
std::string render_json(const Report& report);

}  // namespace pagescope
