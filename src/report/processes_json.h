#pragma once

#include "report/json_writer.h"
#include "report/report.h"

namespace pagescope {

// Nothing, unless the report is a merged one.
void write_process_members(Writer& json, const Report& report);

}  // namespace pagescope
