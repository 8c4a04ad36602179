// doc/reading-a-report.md states these. Change both together.
#pragma once

#include "model/snapshot.h"

namespace pagescope {

constexpr Bytes kLeastCause = Bytes{64} << 20;
constexpr double kLeastShareOfOneCause = 0.10;   // of RSS
constexpr double kLeastShareOfAllCauses = 0.25;  // of RSS
constexpr double kLeastShareOfType = 0.10;       // of its cause
constexpr double kLeastShareOfOwner = 0.25;      // of its cause
constexpr double kLeastShareOfSaving = 0.25;     // of its cause
constexpr double kLeastUnsharedShare = 0.60;     // of summed RSS; libraries alone share less
constexpr double kLeastShareOfEnd = 0.80;        // of the peak; below it, the peak stands out
constexpr double kLeastShareOfLeftovers = 0.25;  // of the garbage, live at the peak

inline bool reaches(Bytes bytes, double share, Bytes whole) {
  return static_cast<double>(bytes) >= share * static_cast<double>(whole);
}

}  // namespace pagescope
