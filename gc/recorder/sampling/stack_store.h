// The stacks that samples were taken at. Adding one takes no lock and allocates nothing.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "recorder/memory/intern_table.h"

namespace pagescope::gc {

// Stacks are numbered from 1, in the order in which they were first seen.
enum class StackId : uint32_t { unknown = 0 };

constexpr size_t kMaxStackDepth = 128;  // at an allocation
constexpr size_t kDeepestStack = 512;   // at a sample of time, where the outer calls matter too
constexpr uint32_t kMaxStacks = 100'000;

// Innermost first. A location is whatever can be turned into frames later.
using Locations = std::array<uint64_t, kMaxStackDepth>;
using DeepLocations = std::array<uint64_t, kDeepestStack>;

// Safe from any thread.
class StackStore {
 public:
  StackStore();

  // As the store fills, new stacks keep only their innermost calls, and in the end are unknown.
  StackId add(const uint64_t* locations, size_t count) noexcept;
  // One more than the highest id.
  uint32_t end() const;
  // Returns how many it wrote.
  size_t read(StackId stack, DeepLocations& locations) const;
  // It will soon have to cut stacks.
  bool is_filling_up() const;
  bool has_cut_stacks() const { return has_cut_stacks_; }

 private:
  StackId add_within(const uint64_t* locations, size_t count, unsigned percent) noexcept;
  std::atomic<uint32_t>* last_segments() const;

  InternTable segments_;  // a few calls each, with the segment that called them
  Reservation by_id_;
  std::atomic<uint32_t> count_ = 0;
  std::atomic<bool> has_cut_stacks_ = false;
};

}  // namespace pagescope::gc
