// The samples of time as the page map draws them: each stack's samples in each slice of the run.
#pragma once

#include <string>

#include "model/time_profile.h"

namespace pagescope {

// JSON, as `TimeFigures` in viewer/model.d.ts. To fit, it has at most `most_stacks` stacks.
std::string encode_map_time(const TimeProfile& profile, size_t most_stacks);

}  // namespace pagescope
