// Loads many captures for one report.
#pragma once

#include <functional>

#include "query/reports.h"

namespace pagescope {

using ChooseSnapshot = std::function<size_t(const Capture&)>;

// Without those that name the same file as an earlier one.
std::vector<std::string> distinct_files(const std::vector<std::string>& paths);

// Holds one capture at a time. Those that cannot be read become warnings; if none can, it throws
// the first one's Error. If only one can, the report is that of make_report.
Report merge_reports(const std::vector<std::string>& paths, const ChooseSnapshot& choose,
                     size_t top = kDefaultTop, const Focus& focus = {});

}  // namespace pagescope
