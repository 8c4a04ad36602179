// The drill-down views of the text report.
#pragma once

#include <string>

#include "report/model/report.h"
#include "report/text/style.h"

namespace pagescope {

// `by` is the name of a view, or empty for all that suit the report's selection. Throws Error on
// any other word.
std::string render_view(const Report& report, const std::string& by, const TextStyle& style);
// Throws what render_view would, without the work of a report.
void check_view(const std::string& by, const Focus& focus);

}  // namespace pagescope
