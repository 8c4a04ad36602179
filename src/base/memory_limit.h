// How much memory this process may have before the kernel kills it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace pagescope {

struct MemoryLimit {
  uint64_t limit = 0;  // the tightest of its cgroups', else the machine's memory
  uint64_t room = 0;   // what is left, counting file cache that can be dropped as free
};

// PAGESCOPE_MEMORY_LIMIT stands in for a limit on this process alone. Throws if it is no size.
MemoryLimit memory_limit();

// Whether `ulimit -v` or `-d` is set. They count memory that is not resident, so RSS does not show
// how near the process is to them.
bool has_address_space_limit();

// The limit of the cgroups that `membership`, the text of /proc/self/cgroup, names under `root`.
// It is UINT64_MAX if they have none.
MemoryLimit cgroup_limit(const std::string& membership, const std::string& root);

// What the cgroup with the tightest limit is charged for.
struct ContainerUsage {
  uint64_t limit = 0, usage = 0;
  uint64_t page_cache = 0;  // of files that no process has mapped
  uint64_t tmpfs = 0;       // and other shared memory
  std::optional<uint64_t> kernel;
};
// Both give nothing if there is no limit. The first is of this process.
std::optional<ContainerUsage> container_usage();
std::optional<ContainerUsage> container_usage(const std::string& membership,
                                              const std::string& root);

}  // namespace pagescope
