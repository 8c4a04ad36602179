// The stacks of a stretch of sampling, and the samples that are on their way to the sampler's
// thread. When it fills up a new one takes its place, so memory stays bounded and no stack is cut.
#pragma once

#include <array>
#include <atomic>
#include <functional>

#include "recorder/time/stack_reader.h"

namespace pagescope::gc {

struct RawSample {
  uint64_t time_us;  // by the steady clock
  pid_t thread;
  StackId stack;
  uint32_t count;
  Activity activity;
};

class Generation {
 public:
  // The next two are safe in any thread's signal handler.
  StackId keep(StackReading& stack) noexcept;
  // Returns false if there is no room.
  bool add(const RawSample& sample) noexcept;

  // For one thread.
  void drain(const std::function<void(const RawSample&)>& take);
  // `most_bytes` is its share of the capture.
  bool is_filling_up(uint64_t most_bytes) const;

  // For one thread, since it may take long.
  bool has_unwritten_stacks() const { return written_.stacks < stacks_.end(); }
  void write_stacks(CaptureWriter& capture, StackReader& reader, const CodeFiles& files);

  const uint32_t number = ++generations_;
  FrameNames names;

 private:
  struct Slot {
    RawSample sample;
    std::atomic<bool> is_full = false;
  };

  static inline std::atomic<uint32_t> generations_ = 0;
  StackStore stacks_;
  StackChunks chunks_{stacks_, names};
  WrittenStacks written_;
  std::atomic<uint64_t> written_bytes_ = 0;
  std::array<Slot, 4096> ring_{};
  std::atomic<uint64_t> added_ = 0, drained_ = 0;
};

}  // namespace pagescope::gc
