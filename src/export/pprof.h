// A gzipped profile.proto, as `go tool pprof` reads it.
#pragma once

#include "export/output.h"
#include "export/request.h"

namespace pagescope {

void export_pprof(const ExportRequest& request, Output& output);
void export_pprof(const TimeRequest& request, Output& output);

}  // namespace pagescope
