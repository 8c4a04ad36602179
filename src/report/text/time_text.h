// Samples of time, for people.
#pragma once

#include <string>

#include "analysis/time/time_diff.h"
#include "report/text/style.h"

namespace pagescope {

// A few sentences, for the main report.
std::string time_summary(const TimeUsage& time, const TextStyle& style);
// Those, and the tables.
std::string time_tables(const TimeUsage& time, const TextStyle& style);
// `top` is the most rows, or 0 for all.
std::string time_diff_text(const TimeDiff& diff, size_t top, const TextStyle& style);

}  // namespace pagescope
