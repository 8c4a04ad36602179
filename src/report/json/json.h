// A report for scripts. doc/json.md lists its keys.
#pragma once

#include <string>

#include "report/model/report.h"

namespace pagescope {

std::string render_json(const Report& report);

}  // namespace pagescope
