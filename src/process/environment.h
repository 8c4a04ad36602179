// Where pagescope finds itself.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/proc.h"

namespace pagescope {

// Empty if it is not set.
inline std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// With links resolved, so that pagescope works through one.
inline std::filesystem::path own_executable() {
  return std::filesystem::read_symlink(own_proc("exe"));
}

inline std::filesystem::path library_folder() {
  return own_executable().parent_path().parent_path() / "lib/pagescope";
}

}  // namespace pagescope
