// The loaded files, in a table that a signal handler may search. A file keeps its number after it
// has been unloaded, so the calls that were sampled in it can still be named.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>

#include "recorder/host/loaded_files.h"

namespace pagescope::gc {

class CodeFiles {
 public:
  struct Entry {
    Range extent;
    uint64_t frame_table = 0;
    std::atomic<bool> is_loaded = false;
  };

  // Catches up with the loader. One thread at a time.
  void refresh();

  // The next three take no lock. Numbers start at 1, and 0 is for an address in no file.
  uint32_t number_at(uint64_t address) const noexcept;
  const Entry& operator[](uint32_t number) const noexcept { return entries_[number]; }
  // It changes whenever the table does.
  uint32_t version() const noexcept { return version_; }

  LoadedFile file(uint32_t number) const;

  // A location is a file's number above an address. It is neither a packed frame nor one of
  // native_frames.h.
  static uint64_t location_of(uint32_t number, uint64_t address) {
    return uint64_t{number} << kNumberShift | address;
  }
  static uint32_t number_in(uint64_t location) {
    return location >> kNumberShift < kMostFiles ? location >> kNumberShift : 0;
  }
  static uint64_t address_in(uint64_t location) { return location % (uint64_t{1} << kNumberShift); }

 private:
  static constexpr unsigned kNumberShift = 49;
  static constexpr uint32_t kMostFiles = 4096;

  std::array<Entry, kMostFiles> entries_;
  std::atomic<uint32_t> end_ = 1, version_ = 0;
  uint64_t loader_changes_ = 0;
  mutable std::mutex mutex_;
  std::deque<LoadedFile> files_{1};
};

}  // namespace pagescope::gc
