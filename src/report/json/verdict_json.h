#pragma once

#include "report/model/report.h"
#include "text/json_writer.h"

namespace pagescope {

void write(Writer& json, const Site& site);
// The report's members `ending`, `verdict`, `ledger` and `peak`.
void write_verdict_members(Writer& json, const Report& report);

}  // namespace pagescope
