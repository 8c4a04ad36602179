// Reads this process's memory at an address that is known to be good, and need not be aligned.
#pragma once

#include <cstdint>
#include <cstring>

namespace pagescope {

template <class T = uint64_t>
T load(uint64_t address) {
  T value;
  std::memcpy(&value, reinterpret_cast<const void*>(address),
              sizeof value);  // NOLINT(performance-no-int-to-ptr)
  return value;
}

}  // namespace pagescope
