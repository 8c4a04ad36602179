// Collapsed stacks, as flamegraph.pl reads them: frames joined by `;`, then a space and the bytes.
#pragma once

#include "export/output.h"
#include "export/request.h"

namespace pagescope {

void export_collapsed(const ExportRequest& request, Output& output);

}  // namespace pagescope
