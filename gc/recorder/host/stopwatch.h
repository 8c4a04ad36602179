#pragma once

#include <atomic>
#include <chrono>

namespace pagescope::gc {

// Adds its own lifetime to a total, and the time that a crew's helpers worked meanwhile.
class Stopwatch {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Stopwatch(std::chrono::microseconds& total) : total_(total) {}
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch() { total_ += std::chrono::duration_cast<std::chrono::microseconds>(now() - start_); }

  static void add_helpers_time(Clock::duration time) { helpers_time_ += time.count(); }

 private:
  static Clock::time_point now() { return Clock::now() + Clock::duration(helpers_time_); }

  static inline std::atomic<Clock::rep> helpers_time_ = 0;
  std::chrono::microseconds& total_;
  const Clock::time_point start_ = now();
};

}  // namespace pagescope::gc
