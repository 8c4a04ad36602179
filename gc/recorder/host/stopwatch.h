#pragma once

#include <chrono>

namespace pagescope::gc {

// Adds its own lifetime to a total.
class Stopwatch {
 public:
  explicit Stopwatch(std::chrono::microseconds& total) : total_(total) {}
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch() {
    total_ += std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - start_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::chrono::microseconds& total_;
  const Clock::time_point start_ = Clock::now();
};

}  // namespace pagescope::gc
