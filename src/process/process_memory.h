// Another process's memory, read without stopping it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/proc.h"

namespace pagescope {

class ProcessMemory {
 public:
  explicit ProcessMemory(pid_t id) : pid(id) {}

  // False unless all of it could be read. That needs the right to trace the process.
  bool read(uint64_t address, void* to, size_t size) const;
  template <class T>
  std::optional<T> read(uint64_t address) const {
    T value{};
    return read(address, &value, sizeof value) ? std::optional(value) : std::nullopt;
  }
  // `size` bytes from each address, one after the other. What cannot be read stays as it was.
  void gather(const std::vector<uint64_t>& addresses, void* to, size_t size) const;

  // The addresses of what the loaded file whose first mapping is at `start` exports. They are read
  // from memory, because the file may have been replaced since, or be in another container.
  std::map<std::string, uint64_t> exports_at(uint64_t start) const;

  const pid_t pid;
};

// Without their sizes in RSS. Empty if the process has ended, or is another user's.
std::vector<ProcMapping> mappings_of(pid_t pid);

}  // namespace pagescope
