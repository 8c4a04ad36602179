// The registers of this process's other threads. Each is stopped for a moment by a helper, as a
// debugger would stop it, so no signal is sent.
#pragma once

#include <sys/user.h>

#include <optional>
#include <vector>

#include "base/proc.h"

namespace pagescope::gc {

// It leaves out any thread that is in a call which a stop would cut short. Nothing if the system
// allows no such helper. It does not call malloc.
std::optional<std::vector<user_regs_struct>> read_registers(
    const std::vector<ThreadState>& threads);

}  // namespace pagescope::gc
