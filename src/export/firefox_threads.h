#pragma once

#include <vector>

#include "export/firefox_stacks.h"
#include "export/request.h"

namespace pagescope::firefox {

// One thread's samples of time.
struct Track {
  const TimeThread* thread;
  std::vector<TimeSample> samples;
};
// The process's first thread is first.
std::vector<Track> tracks_of(const TimeSelection& selection);

// The members of a thread that make its call tree.
void write_track(Writer& json, const Track& track, const TimeProfile& profile,
                 const SampledCalls& calls, Strings& strings);

}  // namespace pagescope::firefox
