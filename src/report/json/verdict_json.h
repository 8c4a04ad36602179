#pragma once

#include "report/model/report.h"
#include "text/json_writer.h"

namespace pagescope {

// The report's members `verdict`, `ledger` and `peak`.
void write(Writer& json, const Site& site);
void write_verdict_members(Writer& json, const Report& report);

}  // namespace pagescope
