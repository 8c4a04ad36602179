#include "base/path_pattern.h"

#include <sys/utsname.h>

#include <filesystem>

namespace pagescope {

bool has_process_id(const std::string& pattern) {
  for (size_t at = pattern.find('%'); at != std::string::npos; at = pattern.find('%', at + 2))
    if (pattern[at + 1] == 'p') return true;
  return false;
}

std::string with_id_before_extension(const std::string& path, pid_t pid) {
  std::filesystem::path named = path;
  return named.replace_extension(std::to_string(pid) + named.extension().string());
}

std::string with_process_id(const std::string& pattern, pid_t pid) {
  return has_process_id(pattern) ? pattern : with_id_before_extension(pattern, pid);
}

std::string expand_pattern(const std::string& pattern, pid_t pid) {
  std::string path;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char code = pattern[i] == '%' ? pattern[i + 1] : '\0';
    if (code == 'p')
      path += std::to_string(pid);
    else if (code == 'h')
      path += host_name();
    else
      path += pattern[i];
    i += code == 'p' || code == 'h' || code == '%';
  }
  return path;
}

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace pagescope
