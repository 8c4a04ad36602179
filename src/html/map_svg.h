// A static overview: the verdict, the ledger, and the pages shaded by occupancy.
#pragma once

#include <string>

#include "report/model/report.h"

namespace pagescope {

std::string render_map_svg(const Report& report, const Snapshot& snapshot);

}  // namespace pagescope
