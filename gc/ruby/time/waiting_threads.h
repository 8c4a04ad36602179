// Reaching the stack of a Ruby thread from another thread, while it waits.
#pragma once

#include <sys/types.h>

#include <optional>

#include "ruby/layout/c_api.h"

namespace pagescope::gc::ruby {

// Both need the VM's lock. After follow_threads(), Ruby reports each thread as it runs.
// note_thread() adds a thread that was waiting already.
void follow_threads();
void note_thread(Value thread, pid_t id);

// The rest is for the sampler's thread.
struct WaitingThread {
  // As rb_profile_frames. It may fault.
  int read_frames(int limit, Value* frames, int* lines) const noexcept;

  Value thread = 0;                  // since 3.3
  std::optional<bool> wants_lock{};  // since 3.3
  void* context = nullptr;           // before 3.3: its rb_execution_context_t
};
// Nothing if it is not one of Ruby's.
std::optional<WaitingThread> find_waiting_thread(pid_t id);

}  // namespace pagescope::gc::ruby
