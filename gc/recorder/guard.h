// How code inside the profiled process reports trouble.
#pragma once

#include <cerrno>
#include <exception>
#include <string>
#include <string_view>

#include "base/error.h"

namespace pagescope::gc {

// The runtime cannot collect just now. Nothing is wrong with the capture.
struct CannotCollect : Error {
  using Error::Error;
};

// One line on standard error.
void say(std::string_view message) noexcept;
void say_profiling_is_off(const char* reason) noexcept;

// Runs `work` at a boundary that no exception may cross. The host's errno is kept.
template <class Work, class OnFailure>
void guarded(Work&& work, OnFailure&& on_failure) noexcept {
  const int host_errno = errno;
  try {
    work();
  } catch (const std::bad_alloc&) {
    on_failure("there is not enough memory for a snapshot");
  } catch (const std::exception& failure) {
    on_failure(failure.what());
  }
  errno = host_errno;
}

// Carries a C++ exception from a callback over the runtime's C frames.
class Relay {
 public:
  // Returns false if `work`, or any before it, threw.
  template <class Work>
  bool run(Work&& work) noexcept {
    try {
      if (!failure_) work();
    } catch (...) {
      failure_ = std::current_exception();
    }
    return !failure_;
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace pagescope::gc
