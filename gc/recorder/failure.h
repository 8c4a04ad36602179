// How code inside the profiled process reports trouble.
#pragma once

#include <cerrno>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pagescope::gc {

// The message names the cause and, where there is one, the way out.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The runtime cannot collect just now. Nothing is wrong with the capture.
struct CannotCollect : Failure {
  using Failure::Failure;
};

// "what: No space left on device"
Failure system_failure(const std::string& what, int error = errno);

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

}  // namespace pagescope::gc
