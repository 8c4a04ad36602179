// How a runtime's stacks are read when time is sampled. The defaults suit C and the like.
#pragma once

#include <string_view>

#include "base/settings.h"
#include "format/time.h"
#include "recorder/sampling/stack_chunks.h"
#include "recorder/unwind/unwinder.h"

namespace pagescope::gc {

using format::Activity;

// One stack as it is being read. A handler may run on a small stack, so its buffers are all here.
struct StackReading {
  void push(uint64_t location) noexcept {
    if (depth < locations.size()) locations[depth++] = location;
  }
  // The unwinder's frame, unless it is one of the profiler's hooks.
  void push_call() noexcept;
  // Those from the unwinder's frame outwards, up to the runtime's own code or generated code.
  void push_calls_outside(Range runtime) noexcept;

  template <class T>
  T& spare() {
    static_assert(sizeof(T) <= sizeof spare_);
    return *reinterpret_cast<T*>(spare_.data());
  }

  pid_t thread;
  ucontext_t* context;  // null if the thread is waiting, and another reads its stack
  FrameNames* names;
  Unwinder unwinder;  // at the innermost frame

  Activity activity;
  size_t depth;
  DeepLocations locations;

  std::array<uint64_t, 3 * kDeepestStack> spare_;  // NOLINT(readability-identifier-naming)
};

// One for the life of the process: it is never destroyed.
class StackReader {
 public:
  // In a signal handler on that thread, so it takes no lock and allocates nothing.
  virtual void read_running(StackReading& stack) noexcept;
  // On the sampler's thread. The other may wake, or even end, meanwhile; the answer is then unused.
  virtual void read_waiting(StackReading& stack) { read_running(stack); }
  // Whether a thread that has not run since it was read now waits for another reason.
  virtual bool is_outdated(pid_t /*thread*/, Activity /*read*/) { return false; }
  // For a thread that the runtime keeps for one kind of work.
  virtual Activity activity_of(std::string_view /*thread_name*/) const { return Activity::running; }

  // The next two are called on a thread of the sampler's, while the program runs.
  // Whether the calls in this file are the runtime's to name, and are not C.
  virtual bool is_program_file(const std::string& /*path*/) const { return false; }
  // For those, and for locations that are neither packed frames nor in a file.
  virtual std::vector<FramesAt> frames_at(const FrameNames& /*names*/,
                                          const std::vector<uint64_t>& locations) {
    return std::vector<FramesAt>(locations.size());
  }

  // Whether C functions can be the user's code. In a runtime, only its own language's can.
  virtual bool is_for_c() const { return false; }
  // Whether the runtime does work of its own on the threads that call it, and so needs its files.
  virtual bool needs_hosts_descriptors() const { return false; }
  // As each of the sampler's threads ends.
  virtual void leave_thread() noexcept {}

 protected:
  ~StackReader() = default;
};

}  // namespace pagescope::gc
