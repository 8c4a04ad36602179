// Chooses allocations without bias. Every 64 bytes of an allocation, and at least one unit, has a
// chance of 1 in `rate`; so small objects are sampled at that rate, and large ones nearly always.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace pagescope::gc {

// Belongs to one thread. It has no constructor, so that it is free to keep in thread-local storage.
class Sampler {
 public:
  // The quick test. If it says yes, call draw().
  bool is_due(uint64_t size) { return (countdown_ -= units(size)) <= 0; }

  // How many allocations this one stands for; 0 if it is not a sample after all.
  double draw(uint64_t size, uint64_t rate) {
    if (rate == 1) {
      countdown_ = 0;
      return 1;
    }
    if (!random_) {  // this thread's first allocation, which has had no gap drawn for it
      random_ = reinterpret_cast<uintptr_t>(this);
      countdown_ = next_gap(rate);
      if (!is_due(size)) return 0;
    }
    countdown_ = next_gap(rate);
    return -1 / std::expm1(static_cast<double>(units(size)) * log_of_miss(rate));
  }

 private:
  static int64_t units(uint64_t size) { return std::max<int64_t>(1, size / 64); }
  static double log_of_miss(uint64_t rate) { return std::log1p(-1 / static_cast<double>(rate)); }

  // Geometric, so that no rhythm of the program's can fall in step with it.
  int64_t next_gap(uint64_t rate) {
    uint64_t bits = random_ += 0x9e3779b97f4a7c15;  // SplitMix64
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    const double uniform = static_cast<double>(((bits ^ bits >> 31) >> 11) + 1) * 0x1p-53;
    return 1 + static_cast<int64_t>(std::log(uniform) / log_of_miss(rate));
  }

  int64_t countdown_ = 0;
  uint64_t random_ = 0;
};

}  // namespace pagescope::gc
