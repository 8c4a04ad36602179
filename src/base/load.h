// Reads this process's memory at an address that is known to be good, and need not be aligned.
#pragma once

#include <cstdint>
#include <cstring>

namespace pagescope {

template <class T = uint64_t>
T load(uint64_t address) {
  T value;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value;
}

}  // namespace pagescope
