// Samples of time, for scripts.
#pragma once

#include "analysis/time/time_diff.h"
#include "text/json_writer.h"

namespace pagescope {

void write(Writer& json, const TimeUsage& time);
// The member `time` of a diff. `top` is the most rows, or 0 for all.
void write_time_diff(Writer& json, TimeDiff diff, size_t top);

}  // namespace pagescope
