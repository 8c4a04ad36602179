// Sampled blocks from malloc, by address, in a table of a fixed size. It is safe from any thread,
// and nothing here takes a lock or allocates.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "recorder/memory/hash.h"
#include "recorder/memory/own_heap.h"
#include "recorder/sampling/stack_store.h"

namespace pagescope::gc {

class BlockSamples {
 public:
  struct Block {
    float bytes;  // that it stands for
    StackId stack;
  };

  // To merge is to let one of two light blocks stand for both.
  enum class WhenFull : uint8_t { merge, drop_smallest };

  explicit BlockSamples(WhenFull when_full = WhenFull::merge)
      : memory_(kBuckets * sizeof(Bucket)), when_full_(when_full) {
    memory_.charge(kBuckets * sizeof(Bucket));
  }

  void add(uint64_t address, Block block) noexcept;
  void forget(uint64_t address) noexcept {
    for (std::atomic<uint64_t>& known : bucket_of(address).addresses)
      if (known.load(std::memory_order_relaxed) == address) known = 0;
  }

  void clear() noexcept;
  std::optional<Block> find(uint64_t address) const noexcept;
  template <class Visit>
  void for_each(Visit visit) const {
    const auto* buckets = reinterpret_cast<const Bucket*>(memory_.data());
    for (const Bucket* bucket = buckets; bucket != buckets + kBuckets; ++bucket)
      for (size_t way = 0; way < kWays; ++way)
        if (const uint64_t address = bucket->addresses[way]; address > kBeingWritten)
          visit(address, bucket->blocks[way]);
  }
  bool was_downsampled() const { return was_downsampled_; }

 private:
  static constexpr unsigned kBucketBits = 12;
  static constexpr size_t kBuckets = 1U << kBucketBits;
  static constexpr size_t kWays = 8;
  static constexpr uint64_t kBeingWritten = 1;  // in place of an address

  struct Bucket {
    std::array<std::atomic<uint64_t>, kWays> addresses;
    std::array<Block, kWays> blocks;
  };

  Bucket& bucket_of(uint64_t address) const {
    return reinterpret_cast<Bucket*>(memory_.data())[hash_of(address, kBucketBits)];
  }

  Reservation memory_;
  const WhenFull when_full_;
  std::atomic<uint64_t> random_ = 0;
  std::atomic<bool> was_downsampled_ = false;
};

}  // namespace pagescope::gc
