// A collection can start with the host's stack all but full. Our hooks need far more stack than the
// collector does, and an overflow inside one would leave the world stopped.
#pragma once

namespace pagescope::gc {

void run_on_own_stack(void (*work)(void*) noexcept, void* argument) noexcept;

// Runs `work` on this thread, but on a stack of ours. `work` must not throw or let the host
// collect. If there is no memory for a stack, it runs on the host's.
template <class Work>
void on_own_stack(Work work) noexcept {
  run_on_own_stack([](void* self) noexcept { (*static_cast<Work*>(self))(); }, &work);
}

}  // namespace pagescope::gc
