// glibc's arenas. No symbol leads to them, so they are found by their shape, and then checked.
#pragma once

#include <optional>
#include <vector>

#include "recorder/host/loaded_files.h"

namespace pagescope::gc::glibc {

// A `struct malloc_state`.
class Arena {
 public:
  static std::optional<Arena> find_main(const LoadedFile& libc);

  // They form a ring, and none is ever freed.
  Arena next() const;
  bool operator==(const Arena& other) const { return address_ == other.address_; }

  // Gives up after some seconds.
  bool lock() const;
  void unlock() const;

  // The rest need the lock.

  // The chunk from which new blocks are cut.
  uint64_t top() const;
  // The first chunk of each fast bin that has one.
  std::vector<uint64_t> fast_bins() const;
  // Each is a row of chunks, and the first ends with the top. Empty if they do not add up to what
  // the arena says that it has from the system.
  std::vector<Range> heaps(bool is_main) const;

 private:
  Arena(uint64_t address, uint64_t top_offset) : address_(address), top_offset_(top_offset) {}

  uint64_t after_top(uint64_t offset) const { return address_ + top_offset_ + offset; }
  bool leads_back_to_itself() const;

  uint64_t address_, top_offset_;
};

}  // namespace pagescope::gc::glibc
