#pragma once

#include "report/model/report.h"
#include "text/json_writer.h"

namespace pagescope {

// Nothing, unless the report is a merged one.
void write_process_members(Writer& json, const Report& report);

}  // namespace pagescope
