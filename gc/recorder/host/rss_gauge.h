// This process's RSS, for a thread that asks often: opening the file costs more than reading it.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "base/descriptor.h"

namespace pagescope::gc {

class RssGauge {
 public:
  // In bytes, or 0 if it cannot be read.
  uint64_t read() {
    if (!file_.is_intact()) file_ = Descriptor(open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
    std::array<char, 64> text{};
    if (pread(file_.get(), text.data(), text.size() - 1, 0) <= 0) return 0;
    const char* const resident = std::strchr(text.data(), ' ');
    return resident ? std::strtoull(resident, nullptr, 10) * getpagesize() : 0;
  }

 private:
  Descriptor file_;
};

}  // namespace pagescope::gc
