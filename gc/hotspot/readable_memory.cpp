#include "hotspot/readable_memory.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "recorder/descriptor.h"
#include "recorder/failure.h"

namespace pagescope::gc::hotspot {

ReadableMemory::ReadableMemory() {
  std::istringstream maps(read_file("/proc/self/maps"));
  for (std::string line; std::getline(maps, line);) {
    char* rest = nullptr;
    const Address start = std::strtoull(line.c_str(), &rest, 16);
    const Address end = std::strtoull(rest + 1, &rest, 16);
    if (rest[1] != 'r') continue;
    if (ranges_.empty() || ranges_.back().end < start) ranges_.push_back({start, end});
    ranges_.back().end = std::max(ranges_.back().end, end);
  }
  if (ranges_.empty()) throw Failure("cannot read /proc/self/maps; mount /proc");
}

bool ReadableMemory::contains(Range range) const {
  const auto around = std::partition_point(ranges_.begin(), ranges_.end(),
                                           [&](const Range& r) { return r.end <= range.start; });
  return around != ranges_.end() && around->start <= range.start && range.start <= range.end &&
         range.end <= around->end;
}

std::string_view ReadableMemory::bytes(Address address, size_t size) const {
  if (!contains({address, address + size})) refuse_layout("a pointer leads nowhere");
  return {reinterpret_cast<const char*>(address), size};
}

void refuse_layout(const std::string& what) {
  throw Failure("this JVM's layout is not the one that we know: " + what +
                "; use OpenJDK 17, 21 or 25");
}

}  // namespace pagescope::gc::hotspot
