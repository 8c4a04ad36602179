// Where pagescope finds itself.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace pagescope::cli {

// Empty if it is not set.
inline std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// With links resolved, so that pagescope works through one.
inline std::filesystem::path own_executable() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

inline std::filesystem::path library_folder() {
  return own_executable().parent_path().parent_path() / "lib/pagescope";
}

}  // namespace pagescope::cli
