#include "base/memory_limit.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "base/descriptor.h"
#include "base/proc.h"
#include "base/quantities.h"

namespace pagescope {
namespace {

struct CgroupFiles {
  const char *mount, *limit, *usage, *cache;
};
constexpr CgroupFiles kVersion1{"/memory", "/memory.limit_in_bytes", "/memory.usage_in_bytes",
                                "\ntotal_inactive_file "};
constexpr CgroupFiles kVersion2{"", "/memory.max", "/memory.current", "\ninactive_file "};

uint64_t less(uint64_t a, uint64_t b) { return a - std::min(a, b); }

void tighten(MemoryLimit& tightest, uint64_t limit, uint64_t room) {
  tightest = {std::min(tightest.limit, limit), std::min(tightest.room, room)};
}

}  // namespace

MemoryLimit cgroup_limit(const std::string& membership, const std::string& root) {
  MemoryLimit tightest{UINT64_MAX, UINT64_MAX};
  std::istringstream lines(membership);
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    if (!controllers.empty() && controllers.find("memory") == std::string::npos) continue;
    const CgroupFiles& files = controllers.empty() ? kVersion2 : kVersion1;
    // Up to the root: a parent's limit binds too, and a container sees its own group there.
    for (path += '/'; !path.empty();) {
      const size_t slash = path.rfind('/');
      path.resize(slash == std::string::npos ? 0 : slash);
      const std::string folder = std::string(root).append(files.mount).append(path);
      const auto limit = number_after(read_file(folder + files.limit));
      if (!limit) continue;
      const uint64_t used =
          less(number_after(read_file(folder + files.usage)).value_or(0),
               number_after(read_file(folder + "/memory.stat"), files.cache).value_or(0));
      tighten(tightest, *limit, less(*limit, used));
    }
  }
  return tightest;
}

MemoryLimit memory_limit() {
  MemoryLimit tightest = cgroup_limit(read_file(own_proc("cgroup")), "/sys/fs/cgroup");
  if (const auto total = machine_number("meminfo", "MemTotal:"))
    tighten(tightest, *total << 10,
            machine_number("meminfo", "MemAvailable:").value_or(*total) << 10);
  // Read once: the host may change its environment from another thread.
  static const uint64_t own = [] {
    const char* text = getenv("PAGESCOPE_MEMORY_LIMIT");
    return text && *text ? parse_size(text) : UINT64_MAX;
  }();
  tighten(tightest, own, less(own, resident_bytes().value_or(0)));
  return tightest;
}

bool has_address_space_limit() {
  const auto is_set = [](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  };
  return is_set(RLIMIT_AS) || is_set(RLIMIT_DATA);
}

}  // namespace pagescope
