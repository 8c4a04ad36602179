// Julia calls one function at every allocation while Profile.Allocs is on. We share it.
#pragma once

#include <atomic>

#include "julia/layout/runtime.h"
#include "recorder/sampling/sampler.h"

namespace pagescope::gc::julia {

// The first call hooks. Call it from a Julia thread.
// Returns false if this build cannot be hooked: then the rest does nothing.
bool hook_allocations(const Runtime& julia);
// Hooks, and then allocates to see it work. So it is not for use inside a collection.
bool allocation_hook_fires(const Runtime& julia);

// The rest may be called from any thread once it is hooked. No callback may reach a safepoint.
using OnSample = void (*)(Address address, size_t size, double weight, Address frame) noexcept;
// A rate of 0 stops sampling.
void sample_allocations(uint64_t rate, OnSample on_sample);
// Takes the hook off the path of most allocations, if it knows this build of Julia. Only while the
// world is stopped.
void speed_up_sampling() noexcept;
// Calls it once, on whichever thread allocates next with stack to spare.
void at_next_allocation(void (*callback)() noexcept);

}  // namespace pagescope::gc::julia
