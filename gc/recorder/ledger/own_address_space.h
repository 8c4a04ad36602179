// Reads this process's memory through the kernel, so that a bad address is an answer, not a fault.
#pragma once

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdint>
#include <optional>

#include "base/descriptor.h"
#include "base/proc.h"

namespace pagescope::gc {

class OwnAddressSpace {
 public:
  template <class T>
  std::optional<T> read(uint64_t address) const {
    T value;
    if (read(address, &value, sizeof value) != sizeof value) return std::nullopt;
    return value;
  }

  // Returns how many bytes it could read.
  size_t read(uint64_t address, void* bytes, size_t size) const {
    const iovec into{bytes, size};
    const iovec from{reinterpret_cast<void*>(address), size};
    // A process that has changed its user may not open its own memory.
    const ssize_t got = memory_ ? pread(memory_.get(), bytes, size, static_cast<off_t>(address))
                                : process_vm_readv(getpid(), &into, 1, &from, 1, 0);
    return got < 0 ? 0 : got;
  }

 private:
  Descriptor memory_{open(own_proc("mem").c_str(), O_RDONLY | O_CLOEXEC)};
};

}  // namespace pagescope::gc
