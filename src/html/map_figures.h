// The JSON that the viewer shows beside a snapshot's pages: `Figures` in model.d.ts.
#pragma once

#include <string>
#include <vector>

#include "report/model/report.h"

namespace pagescope {

std::string encode_map_figures(const Report& report, const Snapshot& snapshot,
                               std::vector<std::string> notes);

}  // namespace pagescope
