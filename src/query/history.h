// Reads what a capture says about the whole run.
#pragma once

#include "analysis/verdict/timeline.h"
#include "capture/capture.h"

namespace pagescope {

// Whether the capture followed the program, and did not just look at its peak and its end.
bool has_timeline(const Capture& capture);
// Loads no snapshot.
Timeline timeline_without_growth(const Capture& capture);
// Loads only a few snapshots, one at a time.
Timeline timeline_of(const Capture& capture);

// The last ledger that a trigger wrote, if no snapshot came after it.
std::optional<format::EarlyLedger> ledger_after_snapshots(const Capture& capture);

}  // namespace pagescope
