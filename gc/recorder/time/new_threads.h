// Tells the sampler of each thread that the program starts.
#pragma once

namespace pagescope::gc {

struct ThreadWatcher {
  void (*wake)() noexcept;
  // Whether a new thread should call `wait`, on that thread, before it runs the program's code.
  bool (*should_wait)() noexcept;
  void (*wait)() noexcept;
};

// It cannot be undone. Only the first call counts.
void watch_new_threads(const ThreadWatcher& watcher);

}  // namespace pagescope::gc
