#include "recorder/process_memory.h"

#include <unistd.h>

#include <sstream>

#include "recorder/descriptor.h"

namespace pagescope::gc {

std::optional<uint64_t> resident_bytes() {
  std::istringstream statm(read_file("/proc/self/statm"));
  uint64_t mapped = 0;
  uint64_t resident = 0;
  if (!(statm >> mapped >> resident)) return std::nullopt;
  return resident * getpagesize();
}

}  // namespace pagescope::gc
