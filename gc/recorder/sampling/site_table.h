// All that sampling allocations keeps: the stacks, the samples, and what was allocated at each.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "recorder/memory/address_map.h"
#include "recorder/sampling/finalizer_sites.h"
#include "recorder/sampling/frame_names.h"
#include "recorder/sampling/sample_log.h"
#include "recorder/sampling/stack_chunks.h"
#include "recorder/sampling/stack_store.h"

namespace pagescope::gc {

// What a sample stands for.
struct Weight {
  double count = 0;
  double bytes = 0;

  void operator+=(const Weight& other) {
    count += other.count;
    bytes += other.bytes;
  }
};

// A sample needs only `stacks`, `frames`, `samples` and `finalizers`, which take no lock and
// allocate nothing.
class SiteTable {
 public:
  // `began_us` is for sampling that began after the capture did.
  explicit SiteTable(uint64_t sampling_rate, std::optional<uint64_t> began_us = std::nullopt)
      : rate(sampling_rate), began_us_(began_us) {}

  // The totals are by a number for the type's name. Both are safe from any thread.
  uint32_t type_number(std::string_view name);
  void add_allocated(uint32_t type_number, StackId stack, Weight weight);

  const uint64_t id = ++tables_;
  const uint64_t rate;
  std::atomic<uint64_t> mean_rate = rate;  // higher if the samples were spaced out
  StackStore stacks;
  FrameNames frames;
  SampleLog samples;
  FinalizerSites finalizers;
  StackChunks stack_chunks{stacks, frames};

 private:
  friend class SiteChunks;

  static inline std::atomic<uint64_t> tables_ = 0;
  const std::optional<uint64_t> began_us_;

  std::mutex mutex_;
  InternTable types_;
  AddressMap<Weight> allocated_;  // by type and stack
  bool has_merged_totals_ = false;
};

}  // namespace pagescope::gc
