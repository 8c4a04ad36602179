// The stacks of this process's threads, and of ended ones that glibc keeps for reuse.
#pragma once

#include <vector>

#include "base/proc.h"
#include "recorder/ledger/residency.h"

namespace pagescope::gc {

constexpr uint64_t kRedZone = 128;  // a function may use this much below its stack pointer

struct ThreadStack {
  Range range;
  uint64_t in_use_from = 0;  // what is below this is left over from calls that have returned
  uint64_t record = 0;       // the thread pointer, just above its thread-local variables; or 0
};

struct ThreadStacks {
  std::vector<ThreadState> states;
  std::vector<ThreadStack> stacks;
};

ThreadStacks find_thread_stacks(Residency& residency);

}  // namespace pagescope::gc
