// For a runtime whose samples each take microseconds. It spaces them out while they come faster
// than 10,000 a second. A burst of 20,000 is left as it is.
#pragma once

#include <algorithm>
#include <cstdint>

namespace pagescope::gc {

class SampleSpacing {
 public:
  // A denser rate was chosen for its precision, whatever that costs.
  static bool applies_to(uint64_t rate) { return rate >= 1000; }

  // Call it for each sample. The next should be this many times as far off as usual.
  uint64_t after_sample(uint64_t now_us) {
    paid_at_us_ = std::max(paid_at_us_, now_us) + kUsPerSample;
    const uint64_t debt_us = paid_at_us_ - now_us;
    const uint64_t factor = 1 + (debt_us - std::min(debt_us, kFreeUs)) / kUsPerStep;
    ++samples_;
    sum_ += factor;
    return factor;
  }
  // `rate` times the mean of after_sample()'s answers so far, of which there must be one.
  uint64_t mean_times(uint64_t rate) const { return rate * sum_ / samples_; }

 private:
  static constexpr uint64_t kUsPerSample = 100, kFreeUs = 2'000'000, kUsPerStep = 2000;

  uint64_t paid_at_us_ = 0;  // when the samples so far will have been earned
  uint64_t samples_ = 0, sum_ = 0;
};

}  // namespace pagescope::gc
