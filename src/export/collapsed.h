// Collapsed stacks, as flamegraph.pl reads them: frames joined by `;`, then a space and the bytes
// or the samples.
#pragma once

#include "export/output.h"
#include "export/request.h"

namespace pagescope {

void export_collapsed(const ExportRequest& request, Output& output);
void export_collapsed(const TimeRequest& request, Output& output);

}  // namespace pagescope
