// Julia times its collections and the stretches between them, and since 1.11 it sets the heap's
// target by those times. So the time that we take must be in neither.
#pragma once

#include <chrono>

#include "julia/layout/runtime.h"

namespace pagescope::gc::julia {

// Hides time that we spent just before or after a collection. No other thread may be collecting.
void hide_from_pacing(const Runtime& julia, std::chrono::microseconds ours);

// Takes the time of our sweep hook out of what Base.gc_num() and @time show.
class CollectorClock {
 public:
  // As the collection starts.
  explicit CollectorClock(const Runtime& julia);

  std::chrono::microseconds in_sweep{};

  // Once it is over. Returns how long the pause was, with our part.
  std::chrono::microseconds settle();

 private:
  const Runtime* julia_;
  uint64_t total_before_, longest_before_;
};

}  // namespace pagescope::gc::julia
