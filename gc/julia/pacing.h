// Keeps our work out of what Julia decides the next collection by. It times its collections and the
// stretches between them, and since 1.11 it sets the heap's target by those times. So the time that
// we take must be in neither.
#pragma once

#include <chrono>

#include "julia/layout/runtime.h"

namespace pagescope::gc::julia {

// Hides time that we spent just before or after a collection. No other thread may be collecting.
void hide_from_pacing(const Runtime& julia, std::chrono::microseconds ours);

// Before 1.11, how much may be allocated between two collections; since then, 0. Julia multiplies
// it by 2.5 when a collection frees little, as one that we force often does.
uint64_t interval_of(const Runtime& julia);
// For the sweep, which comes after Julia has raised it and before each thread is given it.
void limit_interval(const Runtime& julia, uint64_t bytes);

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
