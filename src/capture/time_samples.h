// Reads a capture's samples of time.
#pragma once

#include "capture/capture.h"
#include "model/time_profile.h"

namespace pagescope {

bool has_time_samples(const Capture& capture);

// Damage costs the samples that it touches, and gives a warning. So do samples of another mode or
// interval than the profile's first. Throws Error if there are too many.
void add_time_samples(TimeProfile& profile, const Capture& capture);

}  // namespace pagescope
