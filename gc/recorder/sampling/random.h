// SplitMix64, whose whole state is a counter. The host's own generators are left alone.
#pragma once

#include <cstdint>

namespace pagescope::gc {

constexpr uint64_t kRandomStep = 0x9e3779b97f4a7c15;

// Above 0 and at most 1. Add kRandomStep to `counter` for the next.
inline double uniform_from(uint64_t counter) {
  uint64_t bits = (counter ^ counter >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<double>(((bits ^ bits >> 31) >> 11) + 1) * 0x1p-53;
}

}  // namespace pagescope::gc
