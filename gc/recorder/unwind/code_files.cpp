#include "recorder/unwind/code_files.h"

#include <algorithm>
#include <utility>

namespace pagescope::gc {

void CodeFiles::refresh() {
  const uint64_t changes = count_loader_changes();
  if (std::exchange(loader_changes_, changes) == changes) return;
  const std::vector<LoadedFile> loaded = loaded_files();
  const std::lock_guard lock(mutex_);
  std::vector<bool> is_loaded(kMostFiles);
  for (const LoadedFile& file : loaded) {
    const auto is_same = [&](const LoadedFile& known) {
      return known.extent.start == file.extent.start && known.path == file.path;
    };
    const size_t number = std::find_if(files_.begin(), files_.end(), is_same) - files_.begin();
    if (number == kMostFiles) continue;
    is_loaded[number] = true;
    if (number < files_.size()) continue;
    files_.push_back(file);
    entries_[number].extent = file.extent;
    entries_[number].frame_table = file.frame_table;
    ++end_;
  }
  for (uint32_t number = 1; number < end_; ++number) entries_[number].is_loaded = is_loaded[number];
  ++version_;
}

uint32_t CodeFiles::number_at(uint64_t address) const noexcept {
  for (uint32_t number = end_; --number;)
    if (entries_[number].extent.contains(address) && entries_[number].is_loaded) return number;
  return 0;
}

LoadedFile CodeFiles::file(uint32_t number) const {
  const std::lock_guard lock(mutex_);
  return files_[number];
}

}  // namespace pagescope::gc
