// The sampled objects that may still be alive, in bounded memory.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>

#include "recorder/memory/own_heap.h"
#include "recorder/sampling/stack_store.h"

namespace pagescope::gc {

struct Sample {
  uint64_t address;  // 0 for none; set it so to drop the sample
  float weight;      // how many allocations it stands for
  uint32_t stack_number : 17;
  uint32_t size_log : 6;    // its size was at least 2 to this power
  uint32_t is_counted : 1;  // in the totals of what was allocated
  uint32_t was_found : 1;   // by the collection that is under way
  uint32_t misses : 7;      // collections that did not find it

  StackId stack() const { return static_cast<StackId>(stack_number); }
};

class SampleLog {
 public:
  SampleLog();

  // From any thread. It takes no lock and allocates nothing. The fuller the log, the more samples
  // it passes over, and the more the others weigh. Says whether it kept this one.
  bool add(uint64_t address, StackId stack, uint64_t size, double weight,
           bool is_counted = false) noexcept;
  bool is_filling_up() const { return next_ >= capacity_ / 4 * 3; }
  size_t size() const { return std::min<size_t>(next_, capacity_); }

  // The rest are only for when nothing adds. The oldest sample is first.
  Sample* begin() const { return reinterpret_cast<Sample*>(memory_.data()); }
  Sample* end() const { return begin() + size(); }

  // Closes the gaps that dropped samples left. If too many samples remain, it drops some from the
  // commonest stacks, and tells `on_dropped` the address of each.
  void tidy(const std::function<void(uint64_t)>& on_dropped = {});

  bool was_downsampled() const { return was_downsampled_; }

 private:
  void downsample(const std::function<void(uint64_t)>& on_dropped);
  bool chance(double probability) noexcept;

  Reservation memory_;
  size_t capacity_;
  std::atomic<size_t> next_ = 0;
  std::atomic<uint64_t> random_ = 0;
  std::atomic<bool> was_downsampled_ = false;
};

}  // namespace pagescope::gc
