#pragma once

#include "report/json_writer.h"
#include "report/report.h"

namespace pagescope {

// The report's members `verdict`, `ledger` and `peak`.
void write_verdict_members(Writer& json, const Report& report);

}  // namespace pagescope
