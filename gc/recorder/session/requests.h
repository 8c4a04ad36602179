// What the language APIs and `snap` ask for, whether or not there is a session.
#pragma once

#include <string>

#include "base/settings.h"
#include "recorder/recording.h"

namespace pagescope::gc {

// One snapshot on request, which is in the file at `path` on return. If that is not the session's
// capture, a new one replaces it once it is whole.
void snapshot_to(const std::string& path, Adapter& adapter, Trigger trigger, bool holders);

// Samples time into the capture at `path`, until snapshot_to() is called with that same path. It
// leaves the session alone, but if `path` is the session's capture, it adds to that.
void sample_time_to(const std::string& path, Adapter& adapter, const TimeSettings& settings);

}  // namespace pagescope::gc
