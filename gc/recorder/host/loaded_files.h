// The program and the libraries that are loaded in this process.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "recorder/ledger/residency.h"

namespace pagescope::gc {

struct LoadedFile {
  explicit operator bool() const { return extent.end != 0; }
  // Without its folder.
  std::string name() const;
  // One that can be opened, even for the program itself.
  std::string openable_path() const;

  std::string path;   // empty for the program itself
  uint64_t base = 0;  // what the loader added to the file's addresses
  Range extent;
  uint64_t dynamic = 0;  // its dynamic section
  Range read_only;       // once the loader has filled it in
  std::vector<Range> writable{};
  Range thread_local_data{};  // this thread's copy, if it has one yet
  uint64_t frame_table = 0;   // its .eh_frame_hdr
};

// In the order of loading. None can be unloaded meanwhile.
void for_each_loaded_file(const std::function<void(const LoadedFile&)>& visit);
std::vector<LoadedFile> loaded_files();
// It grows whenever a file is loaded or unloaded.
uint64_t count_loader_changes();
// The library that holds this code.
Range own_library() noexcept;

// Both are false if there is none.
LoadedFile loaded_file_at(uint64_t address);
LoadedFile loaded_file_named(std::string_view part_of_path);

}  // namespace pagescope::gc
