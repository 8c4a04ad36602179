// How much memory this process may have before the kernel kills it.
#pragma once

#include <cstdint>
#include <string>

namespace pagescope {

struct MemoryLimit {
  uint64_t limit = 0;  // the tightest of its cgroups', else the machine's memory
  uint64_t room = 0;   // what is left, counting file cache that can be dropped as free
};

// PAGESCOPE_MEMORY_LIMIT stands in for a limit on this process alone. Throws if it is no size.
MemoryLimit memory_limit();

// The same for the cgroups that `membership`, the text of /proc/self/cgroup, names under `root`.
// The limit is UINT64_MAX if they have none.
MemoryLimit cgroup_limit(const std::string& membership, const std::string& root);

}  // namespace pagescope
