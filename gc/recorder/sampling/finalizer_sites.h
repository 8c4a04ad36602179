// Which stacks gave objects a finalizer. Such objects are few and small, so sampling by size misses
// them, yet each may stand for much memory elsewhere. Nothing here takes a lock or allocates.
#pragma once

#include <array>
#include <atomic>

#include "recorder/memory/budget.h"
#include "recorder/memory/hash.h"
#include "recorder/memory/intern_table.h"
#include "recorder/sampling/stack_store.h"

namespace pagescope::gc {

class FinalizerSites {
 public:
  // Call it for each new finalizer. Returns how many this one stands for, or 0 to skip it.
  uint32_t draw() noexcept {
    const uint64_t count = seen_++;
    return count < kAllCounted ? 1 : count % kLaterRate == 0 ? kLaterRate : 0;
  }

  // Once the table is full, new pairs are dropped.
  void add(std::string_view type, StackId stack, uint32_t weight) noexcept {
    const uint64_t key =
        uint64_t{types_.add(type, kMostNameBytes)} << 32 | static_cast<uint32_t>(stack);
    for (size_t i = 0; i < kProbes && key >> 32; ++i) {
      Entry& entry = entries_[(hash_of(key, 32) + i) % entries_.size()];
      if (uint64_t known = 0; !entry.key.compare_exchange_strong(known, key) && known != key)
        continue;
      entry.count += weight;
      return;
    }
  }

  // Calls visit(type, stack, count).
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Entry& entry : entries_)
      if (const uint64_t key = entry.key)
        visit(types_[key >> 32], static_cast<StackId>(static_cast<uint32_t>(key)), entry.count);
  }

 private:
  static constexpr uint64_t kAllCounted = 10'000;
  static constexpr uint32_t kLaterRate = 101;
  static constexpr size_t kProbes = 16, kMostNameBytes = 32U << 10;

  struct Entry {
    std::atomic<uint64_t> key = 0, count = 0;
  };

  std::atomic<uint64_t> seen_ = 0;
  InternTable types_;
  std::array<Entry, 512> entries_{};
};

}  // namespace pagescope::gc
