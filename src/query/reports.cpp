#include "query/reports.h"

#include "base/error.h"
#include "report/model/explanation.h"

namespace pagescope {

namespace {

// The peak's pages are loaded only if its commit stands out.
void add_peak(Report& report, const Capture& capture) {
  const std::optional<size_t> index = capture.last_peak_up_to(report.snapshot_index);
  if (!index) return;
  const SnapshotOrigin peak = capture.origin(*index);
  report.peak_commit = peak.commit;
  try {
    if (stands_out(peak.commit, report.commit)) report.peak = peak_in(peak, capture.load(*index));
    if (!peak_leads(report)) return;
    double growth = 1;
    if (const std::optional<Bytes> highest = rss_beyond(peak.commit, report.commit))
      growth = static_cast<double>(*highest) /
               static_cast<double>(std::max<Bytes>(peak.commit.ledger->rss, 1));
    blame_leftovers(report.peak->verdict, report.verdict, growth);
  } catch (const Damaged&) {
    report.warnings.emplace_back("the peak's snapshot is damaged, so the report leaves it out");
  }
}

}  // namespace

Report make_report(const Capture& capture, size_t index, size_t top, const Focus& focus) {
  return make_report(capture, index, capture.load(index), top, focus);
}

Report make_report(const Capture& capture, size_t index, const Snapshot& snapshot, size_t top,
                   const Focus& focus) {
  Report report = report_of(capture.context(index), snapshot, top, focus);
  report.late_ledger = ledger_after_snapshots(capture);
  add_peak(report, capture);
  return report;
}

std::optional<Report> make_ledger_report(const Capture& capture) {
  if (capture.snapshot_count() > 0) return std::nullopt;
  const auto late = ledger_after_snapshots(capture);
  if (!late) return std::nullopt;
  SnapshotContext context = capture.context(std::nullopt);
  context.commit = {0, late->trigger, /*exact=*/true, late->time_us, late->ledger.rss, late->ledger,
                    {}};
  Report report = report_of(std::move(context), {}, 0);
  report.late_ledger = late;
  return report;
}

void add_timeline(Report& report, const Capture& capture) {
  const Timeline& timeline = report.timeline.emplace(timeline_of(capture));
  report.warnings.insert(report.warnings.end(), timeline.warnings.begin(), timeline.warnings.end());
}

Footprint footprint_of(const Capture& capture, size_t index) {
  Snapshot snapshot = capture.load(index);
  return footprint_of(capture.context(index), std::move(snapshot));
}

}  // namespace pagescope
