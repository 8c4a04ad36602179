#pragma once

#include <stdexcept>

namespace pagescope {

// Bad usage or input. The message is for the user: it gives the cause and the way out.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The file is a capture, but part of it is missing or altered.
struct Damaged : Error {
  using Error::Error;
};

}  // namespace pagescope
