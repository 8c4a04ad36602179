// Another process, as /proc shows it. It can end at any moment, and then everything reads as empty.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pagescope::cli {

std::filesystem::path proc(pid_t pid);
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);
// A path of that process, in a form that works here even if it is in a container.
std::filesystem::path through_root_of(pid_t pid, const std::string& path);

// The fields after `label` in the status file of a process or thread.
std::vector<std::string> status_fields(const std::filesystem::path& task, std::string_view label);
// The last of them, or 0.
pid_t status_number(const std::filesystem::path& task, std::string_view label);
// The letter that ps shows, or 'X' if it is gone.
char state_of(pid_t pid);
// By the first 15 bytes of its name, which are all that the kernel keeps.
bool has_thread(pid_t pid, std::string_view name);

struct MappedFile {
  uint64_t address;  // of its first mapping
  std::string path;  // as the process sees it
  bool is_deleted;
};

// The first whose path contains `part`.
std::optional<MappedFile> mapped_file(pid_t pid, std::string_view part);

std::vector<pid_t> descendants_of(pid_t ancestor);

}  // namespace pagescope::cli
