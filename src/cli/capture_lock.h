#pragma once

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <string>

#include "base/descriptor.h"

namespace pagescope::cli {

// The recorder holds an exclusive lock on its capture until it closes it.
inline bool is_being_written(const std::string& capture) {
  const Descriptor file(open(capture.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return file && flock(file.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace pagescope::cli
