// Where pagescope finds itself.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <sstream>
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

// Where a shell would find the program.
inline std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  std::istringstream folders(variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');)
    if (const auto path = std::filesystem::path(folder) / name;
        access(path.c_str(), X_OK) == 0 && !std::filesystem::is_directory(path))
      return path;
  return std::nullopt;
}

}  // namespace pagescope
