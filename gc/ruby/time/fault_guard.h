// Ruby's own calls for reading a stack trust it, and a signal can strike while a frame is half
// built. So a fault in them is caught, and costs only that sample.
#pragma once

#include <sys/types.h>

namespace pagescope::gc::ruby {

// Puts a handler in front of Ruby's, which still gets every other fault.
void prepare_fault_guard();

// Returns false if `work` faulted, or could not be guarded. It is left by a jump, so it must hold
// nothing. `self` is the calling thread, which must not block faults. It is safe in a signal
// handler.
bool run_guarded(pid_t self, void (*work)(void*) noexcept, void* argument) noexcept;

}  // namespace pagescope::gc::ruby
