// Loads the snapshots that a report needs, each once, and hands them to the analysis.
#pragma once

#include "analysis/compare/footprint.h"
#include "capture/capture.h"
#include "query/history.h"
#include "report/model/report.h"

namespace pagescope {

Report make_report(const Capture& capture, size_t index, size_t top = kDefaultTop,
                   const Focus& focus = {});
// For a caller that has loaded that snapshot already.
Report make_report(const Capture& capture, size_t index, const Snapshot& snapshot,
                   size_t top = kDefaultTop, const Focus& focus = {});

// For a capture that has a ledger and no snapshot; else nothing. Its `snapshot_count` is 0.
std::optional<Report> make_ledger_report(const Capture& capture);

// A step of its own, because it loads several snapshots.
void add_timeline(Report& report, const Capture& capture);

Footprint footprint_of(const Capture& capture, size_t index);

}  // namespace pagescope
