// Sampled blocks from malloc, by address, in a table of a fixed size. Nothing here takes a lock or
// allocates.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "recorder/memory/own_heap.h"
#include "recorder/sampling/stack_store.h"

namespace pagescope::gc {

class BlockSamples {
 public:
  struct Block {
    float bytes;  // that it stands for
    StackId stack;
  };

  BlockSamples() : memory_(kBuckets * sizeof(Bucket)) { memory_.charge(kBuckets * sizeof(Bucket)); }

  // One thread at a time. With no room, one of two light blocks comes to stand for both.
  void add(uint64_t address, Block block) noexcept;

  // From any thread.
  void forget(uint64_t address) noexcept {
    for (std::atomic<uint64_t>& known : bucket_of(address).addresses)
      if (known.load(std::memory_order_relaxed) == address) known = 0;
  }

  void clear() noexcept;
  std::optional<Block> find(uint64_t address) const noexcept;
  bool was_downsampled() const { return was_downsampled_; }

 private:
  static constexpr unsigned kBucketBits = 12;
  static constexpr size_t kBuckets = 1U << kBucketBits;
  static constexpr size_t kWays = 8;

  struct Bucket {
    std::array<std::atomic<uint64_t>, kWays> addresses;
    std::array<Block, kWays> blocks;
  };

  Bucket& bucket_of(uint64_t address) const {
    return reinterpret_cast<Bucket*>(
        memory_.data())[address * 0x9e3779b97f4a7c15 >> (64 - kBucketBits)];
  }

  Reservation memory_;
  uint64_t random_ = 0;
  bool was_downsampled_ = false;
};

}  // namespace pagescope::gc
