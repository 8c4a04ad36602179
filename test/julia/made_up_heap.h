// Memory laid out as Julia's pool pages are, for the tests and benchmarks of the walk.
#pragma once

#include <cstdlib>
#include <memory>
#include <vector>

#include "julia/heap/slot_reader.h"

namespace pagescope::gc::julia {

constexpr uint64_t kMadeUpPageSize = 16384;
constexpr uint64_t kFreeSlot = 0;

// Type number `type` has the name `type`.
constexpr uint64_t made_up_header(uint64_t type, uint64_t low_bits) {
  return 0x7f0000000000 + type * 64 + low_bits;
}

// Objects of every fifth type are passed to look_at.
struct MadeUpTypes final : SlotTypes {
  SlotMeaning meaning_of(uint64_t key) override {
    const auto type = static_cast<uint32_t>(key) / 64;
    return {format::slot_code(type, key & 1 ? PAGESCOPE_SLOT_LIVE : PAGESCOPE_SLOT_GARBAGE),
            type % 5 == 0};
  }
  void look_at(uint64_t slot) override { looked_at.push_back(slot); }

  std::vector<uint64_t> looked_at;
};

class MadeUpHeap {
 public:
  explicit MadeUpHeap(size_t most_pages)
      : memory_(
            static_cast<char*>(std::aligned_alloc(kMadeUpPageSize, most_pages * kMadeUpPageSize)),
            std::free) {}

  // One header for each slot that has been allocated, or kFreeSlot.
  const PoolPage& add_page(uint32_t slot_size, const std::vector<uint64_t>& headers) {
    const uint64_t start =
        reinterpret_cast<uint64_t>(memory_.get()) + pages.size() * kMadeUpPageSize;
    PoolPage page{start, slot_size, start + kFirstSlot + headers.size() * slot_size, 0};
    for (size_t i = headers.size(); i-- > 0;) {
      const uint64_t slot = start + kFirstSlot + i * slot_size;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      *reinterpret_cast<uint64_t*>(slot) = headers[i] == kFreeSlot ? page.first_free : headers[i];
      if (headers[i] == kFreeSlot) page.first_free = slot;
    }
    return pages.emplace_back(page);
  }

  std::vector<PoolPage> pages;

 private:
  std::unique_ptr<char, void (*)(void*)> memory_;
};

}  // namespace pagescope::gc::julia
