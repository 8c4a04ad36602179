// Reads the JVM's own structs, so that a bad pointer is an Error and not a fault.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "hotspot/shared/vm_structs.h"
#include "recorder/ledger/residency.h"

namespace pagescope::gc::hotspot {

// Good for one safepoint: the JVM unmaps none of its structs during it.
class ReadableMemory {
 public:
  ReadableMemory();

  bool contains(Range range) const;
  std::string_view bytes(Address address, size_t size) const;

  template <class T = Address>
  T read(Address address) const {
    bytes(address, sizeof(T));
    return load<T>(address);
  }

  // The object of the OopHandle at `address`, or 0.
  Address object_of_handle(Address address) const {
    const Address slot = read(address);
    return slot ? read(slot) : 0;
  }

 private:
  static constexpr unsigned kStretchBits = 20, kGuessBits = 8;

  std::vector<Range> ranges_;
  // By a hash of each stretch of addresses: the range that it was last found in. Threads share it.
  mutable std::array<uint32_t, 1U << kGuessBits> guesses_{};
};

// Throws the Error for a JVM whose structs are not as we read them.
[[noreturn]] void refuse_layout(const std::string& what);

}  // namespace pagescope::gc::hotspot
