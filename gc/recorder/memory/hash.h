#pragma once

#include <cstddef>
#include <cstdint>

namespace pagescope::gc {

// A number of that many bits, which differs even for addresses that lie close together.
inline size_t hash_of(uint64_t address, unsigned bits) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return address * kGoldenRatio >> (64 - bits);
}

// The same, below any `count` of at most 2^32.
inline size_t hash_below(uint64_t address, size_t count) {
  return hash_of(address, 32) * count >> 32;
}

}  // namespace pagescope::gc
