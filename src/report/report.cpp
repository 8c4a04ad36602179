#include "report/report.h"

#include "capture/errors.h"

namespace pagescope {

Report make_report(const Capture& capture, size_t snapshot_index, size_t top) {
  const Snapshot snapshot = capture.load(snapshot_index);
  Report report;
  report.process = capture.process();
  report.snapshot_count = capture.snapshots().size();
  report.snapshot_index = snapshot_index;
  report.commit = capture.snapshots()[snapshot_index].commit;
  report.warnings = capture.warnings(snapshot_index);
  report.pages = total_of(snapshot, PageGroup::pages);
  report.large = total_of(snapshot, PageGroup::large);
  report.free = total_of(snapshot, PageGroup::free);
  report.size_classes = size_classes_of(snapshot);
  report.types = usage_by_type(snapshot);
  report.type_count = report.types.size();
  report.fix_together = fix_together(snapshot, report.types);
  report.verdict = judge(report.commit, snapshot, report.types);
  report.coverage = coverage_of(snapshot, report.types);
  try {
    report.peak = peak_before(capture, snapshot_index);
  } catch (const Damaged&) {
    report.warnings.push_back("the peak's snapshot is damaged, so the report leaves it out");
  }
  report.top = top;
  if (top && top < report.types.size()) report.types.resize(top);
  return report;
}

}  // namespace pagescope
