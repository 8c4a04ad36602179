// The processes of a run that have no capture.
#pragma once

#include <string>
#include <vector>

#include "format/events.h"

namespace pagescope {

// A sentence for each reason why some of `processes` were left out.
std::vector<std::string> describe_left_out(const std::vector<format::OtherProcess>& processes);

}  // namespace pagescope
