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

constexpr const char* kCgroupRoot = "/sys/fs/cgroup";

// The last four are labels in memory.stat.
struct CgroupFiles {
  const char *mount, *limit, *usage, *droppable, *cache, *mapped, *tmpfs;
};
constexpr CgroupFiles kVersion1{
    "/memory",        "/memory.limit_in_bytes", "/memory.usage_in_bytes", "\ntotal_inactive_file ",
    "\ntotal_cache ", "\ntotal_mapped_file ",   "\ntotal_shmem "};
constexpr CgroupFiles kVersion2{"",        "/memory.max",    "/memory.current", "\ninactive_file ",
                                "\nfile ", "\nfile_mapped ", "\nshmem "};

uint64_t less(uint64_t a, uint64_t b) { return a - std::min(a, b); }

void tighten(MemoryLimit& tightest, uint64_t limit, uint64_t room) {
  tightest = {std::min(tightest.limit, limit), std::min(tightest.room, room)};
}

// Calls visit(files, limit, usage, text of memory.stat) for each cgroup that has a limit.
template <class Visit>
void for_each_limit(const std::string& membership, const std::string& root, Visit visit) {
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
      if (const auto limit = number_after(read_file(folder + files.limit)))
        visit(files, *limit, number_after(read_file(folder + files.usage)).value_or(0),
              '\n' + read_file(folder + "/memory.stat"));
    }
  }
}

}  // namespace

MemoryLimit cgroup_limit(const std::string& membership, const std::string& root) {
  MemoryLimit tightest{UINT64_MAX, UINT64_MAX};
  for_each_limit(membership, root, [&](auto& files, uint64_t limit, uint64_t usage, auto stat) {
    tighten(tightest, limit,
            less(limit, less(usage, number_after(stat, files.droppable).value_or(0))));
  });
  return tightest;
}

std::optional<ContainerUsage> container_usage(const std::string& membership,
                                              const std::string& root) {
  constexpr uint64_t kNoLimit = uint64_t{1} << 62;  // version 1 writes a huge number
  std::optional<ContainerUsage> tightest;
  for_each_limit(membership, root, [&](auto& files, uint64_t limit, uint64_t usage, auto stat) {
    if (limit >= (tightest ? tightest->limit : kNoLimit)) return;
    const auto figure = [&](const char* label) { return number_after(stat, label).value_or(0); };
    const uint64_t tmpfs = figure(files.tmpfs);
    tightest = {limit, usage, less(figure(files.cache), tmpfs + figure(files.mapped)), tmpfs,
                number_after(stat, "\nkernel ")};
  });
  return tightest;
}

std::optional<ContainerUsage> container_usage() {
  return container_usage(read_file(own_proc("cgroup")), kCgroupRoot);
}

MemoryLimit memory_limit() {
  MemoryLimit tightest = cgroup_limit(read_file(own_proc("cgroup")), kCgroupRoot);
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
