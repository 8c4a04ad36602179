// Turns a fault in code that reads the runtime's memory into a failure of that code alone.
#pragma once

#include <sys/types.h>

#include <csignal>

namespace pagescope::gc {

// Puts a handler in front of the runtime's, which still gets every other fault. One at a time.
class FaultGuard {
 public:
  // Throws if the runtime's handler has been replaced by one that we cannot call.
  FaultGuard();
  FaultGuard(const FaultGuard&) = delete;
  ~FaultGuard();

  // In a forked child, where the threads that were being guarded are gone.
  static void forget_threads() noexcept;
  // Whether that thread is inside run().
  static bool is_guarding(pid_t thread) noexcept;
  // Returns false if `work` faulted, or could not be guarded. It is left by a jump, so it must hold
  // no lock. `self` is the calling thread, which must not block faults. Calls may be nested, and
  // are safe in a signal handler.
  static bool run(pid_t self, void (*work)(void*) noexcept, void* argument) noexcept;

  template <class Work>
  static bool run(pid_t self, Work work) noexcept {
    return run(
        self, [](void* held) noexcept { (*static_cast<Work*>(held))(); }, &work);
  }
};

}  // namespace pagescope::gc
