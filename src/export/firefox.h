#pragma once

#include "analysis/verdict/timeline.h"
#include "export/output.h"
#include "export/request.h"

namespace pagescope {

// The Firefox Profiler's processed format: one snapshot as a call tree weighted by bytes, under
// the counters and markers of the whole capture.
void export_firefox(const ExportRequest& request, const Timeline& timeline, Output& output);
// The same, with a track of samples for each thread in place of the snapshot.
void export_firefox(const TimeRequest& request, const Timeline& timeline, Output& output);

}  // namespace pagescope
