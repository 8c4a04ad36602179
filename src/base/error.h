// The root of every exception that pagescope throws.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace pagescope {

// The message is for the user: it gives the cause and, where there is one, the way out.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The file is a capture, but part of it is missing or altered.
struct Damaged : Error {
  using Error::Error;
};

// "what: No space left on device"
inline Error system_failure(const std::string& what, int error = errno) {
  return Error{what + ": " + std::generic_category().message(error)};
}

}  // namespace pagescope
