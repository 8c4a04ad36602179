// Loads the samples of time that a command needs.
#pragma once

#include <string>
#include <vector>

#include "capture/time_samples.h"
#include "report/model/report.h"

namespace pagescope {

// Both throw Error if there are no samples. The report needs no snapshot, and has only the time.
TimeProfile load_time_profile(const Capture& capture);
Report make_time_report(const std::vector<std::string>& paths, size_t top, const TimeFocus& focus);

// Whether it has samples of time, and neither a snapshot nor a ledger.
bool has_only_time(const Capture& capture);

// Does nothing if none of the captures has samples.
void add_time(Report& report, const std::vector<std::string>& paths, size_t top);

}  // namespace pagescope
