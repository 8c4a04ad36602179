// At exit a program has often dropped its work, and the report lists only what is left.
#pragma once

#include <string>

#include "report/model/report.h"
#include "report/text/style.h"

namespace pagescope {

// A line that points to the peak, if far more was alive there and the report does not show it.
std::string peak_hint(const Report& report, const TextStyle& style);

}  // namespace pagescope
