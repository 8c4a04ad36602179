// The drill-down views of the text report.
#pragma once

#include <string>

#include "report/report.h"

namespace pagescope {

// `by` is type, holder, site, size, time, function or allocated; empty for all that suit the
// report's selection. Throws Error on any other word.
std::string render_view(const Report& report, const std::string& by, const TextStyle& style);

}  // namespace pagescope
