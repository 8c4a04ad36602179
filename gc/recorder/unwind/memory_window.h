// Reads this process's memory through the kernel, a stretch at a time, so that a bad address is an
// answer and not a fault. It is safe in a signal handler.
#pragma once

#include <sys/uio.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

namespace pagescope::gc {

// kBytes divides the size of a page, so a stretch is readable either whole or not at all.
template <size_t kBytes>
class MemoryWindow {
 public:
  // Forgets what it has read. `reader` is the thread that will read.
  void reset(pid_t reader) {
    reader_ = reader;
    start_ = 0;
  }

  template <class T = uint64_t>
  std::optional<T> read(uint64_t address) {
    std::array<char, sizeof(T)> bytes{};
    for (size_t done = 0; done < sizeof(T);) {
      if (!move_to(address + done)) return std::nullopt;
      const size_t offset = (address + done) % kBytes;
      const size_t count = std::min(sizeof(T) - done, kBytes - offset);
      std::memcpy(&bytes[done], &bytes_[offset], count);
      done += count;
    }
    T value;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

 private:
  bool move_to(uint64_t address) {
    const uint64_t start = address - address % kBytes;
    if (start != start_) {
      const iovec into{bytes_.data(), kBytes};
      const iovec from{reinterpret_cast<void*>(start), kBytes};
      start_ = process_vm_readv(reader_, &into, 1, &from, 1, 0) == kBytes ? start : 0;
    }
    return start_;
  }

  pid_t reader_;
  uint64_t start_;
  std::array<char, kBytes> bytes_;
};

using StackWindow = MemoryWindow<4096>;
using CodeWindow = MemoryWindow<512>;

}  // namespace pagescope::gc
