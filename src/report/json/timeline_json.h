#pragma once

#include "report/model/report.h"
#include "text/json_writer.h"

namespace pagescope {

void write(Writer& json, const Growth& growth);
void write(Writer& json, const TimePoint& point);

// The report's members `timeline` and `late_ledger`.
void write_timeline_members(Writer& json, const Report& report);

}  // namespace pagescope
