#include "recorder/process_memory.h"

#include <unistd.h>

#include <cstring>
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

std::optional<uint64_t> highest_resident_bytes() {
  const std::string status = read_file("/proc/self/status");
  const size_t line = status.find("VmHWM:");
  if (line == std::string::npos) return std::nullopt;
  return std::strtoull(&status[line + std::strlen("VmHWM:")], nullptr, 10) << 10;
}

}  // namespace pagescope::gc
