// How long `snap` waits.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <string_view>

#include "base/error.h"

namespace pagescope {

struct TimedOut : Error {
  using Error::Error;
};
struct Interrupted : Error {
  using Error::Error;
};

// From now on, Ctrl-C, TERM and HUP end the wait with Interrupted, so that temporary files are
// removed.
class Deadline {
 public:
  // As in "30s". It begins to count after `planned`.
  explicit Deadline(const std::string& timeout, std::chrono::microseconds planned = {});

  // Throws TimedOut, giving `obstacle` as the cause, once the time is up.
  void wait_a_moment(pid_t pid, std::string_view obstacle) const;

 private:
  std::string timeout_;
  std::chrono::steady_clock::time_point end_;
};

}  // namespace pagescope
