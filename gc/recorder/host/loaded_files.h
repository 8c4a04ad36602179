// The program and the libraries that are loaded in this process.
#pragma once

#include <string>
#include <string_view>

#include "recorder/ledger/residency.h"

namespace pagescope::gc {

struct LoadedFile {
  explicit operator bool() const { return extent.end != 0; }

  std::string path;   // empty for the program itself
  uint64_t base = 0;  // what the loader added to the file's addresses
  Range extent;
  uint64_t dynamic = 0;  // its dynamic section
  Range read_only;       // once the loader has filled it in
};

// Both are false if there is none.
LoadedFile loaded_file_at(uint64_t address);
LoadedFile loaded_file_named(std::string_view part_of_path);

}  // namespace pagescope::gc
