// Julia throws InterruptException from any safepoint, past our destructors. While one of these
// lives, Ctrl-C waits, as it does in `disable_sigint`.
#pragma once

#include <csignal>

#include "julia/layout/runtime.h"

namespace pagescope::gc::julia {

class DeferredInterrupt {
 public:
  explicit DeferredInterrupt(const Runtime& julia)
      : julia_(julia), thread_(julia.current_thread()) {
    ++depth();
  }
  DeferredInterrupt(const DeferredInterrupt&) = delete;

  // A safepoint that met a deferred Ctrl-C leaves jl_signal_pending at 1, half armed. We arm it
  // fully again, so that the program's next safepoint throws.
  ~DeferredInterrupt() {
    constexpr sig_atomic_t kHalfArmed = 1;
    if (--depth() == 0 && thread_ == julia_.threads()[0] &&
        load<sig_atomic_t>(julia_.symbol.signal_pending) == kHalfArmed)
      reinterpret_cast<void (*)()>(julia_.symbol.enable_sigint)();
  }

 private:
  volatile sig_atomic_t& depth() const {
    return *reinterpret_cast<sig_atomic_t*>(julia_.thread.defer_signal.in(thread_));
  }

  const Runtime& julia_;
  const Address thread_;
};

}  // namespace pagescope::gc::julia
