// A report for people.
#pragma once

#include <string>

#include "report/model/report.h"
#include "report/text/style.h"

namespace pagescope {

std::string render_text(const Report& report, const TextStyle& style);

}  // namespace pagescope
