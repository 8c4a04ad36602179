// Processes and the machine, as /proc shows them. Another process can end at any moment, and then
// everything about it reads as empty.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pagescope {

// The folder of a process, and one of this process's own files.
std::filesystem::path proc(pid_t pid);
std::filesystem::path own_proc(const char* name);
// A path that opens what this process has open as `descriptor`.
std::string path_of_descriptor(int descriptor);
// A path of that process, in a form that works here even if it is in a container.
std::filesystem::path through_root_of(pid_t pid, const std::string& path);
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

// The number that follows `label` in a text such as that of meminfo.
std::optional<uint64_t> number_after(const std::string& text, const std::string& label = "");
// The same, in one of the machine's files.
std::optional<uint64_t> machine_number(const char* file, const std::string& label);

// Of this process.
std::optional<uint64_t> resident_bytes();
std::optional<uint64_t> highest_resident_bytes();

struct ThreadState {
  pid_t id = 0;
  // If it is waiting in the kernel. A call of -1 is a wait for something else, such as a page.
  std::optional<long> system_call;
  uint64_t stack_pointer = 0, program_counter = 0;
};
ThreadState own_thread(pid_t id);
// Without those that have ended.
std::vector<ThreadState> own_threads();

// The fields after `label` in the status file of a process or thread.
std::vector<std::string> status_fields(const std::filesystem::path& task, std::string_view label);
// The last of them, or 0.
pid_t status_number(const std::filesystem::path& task, std::string_view label);
// The letter that ps shows, or 'X' if it is gone.
char state_of(pid_t pid);
// Tells a process from an earlier one with its id.
std::string start_time_of(pid_t pid);
std::string name_of_task(const std::filesystem::path& task);
// By the first 15 bytes of its name, which are all that the kernel keeps.
bool has_thread(pid_t pid, std::string_view name);
std::vector<pid_t> descendants_of(pid_t ancestor);

struct ProcMapping {
  uint64_t start = 0, end = 0;
  bool is_readable = false, is_writable = false, is_executable = false, is_shared = false;
  std::string name;  // a path as the process sees it, a word in brackets, or nothing
  bool is_deleted = false;
  uint64_t resident = 0, proportional = 0, swapped = 0;  // only in smaps
};
// `file` is a process's maps or smaps. Returns false if it cannot be read.
bool for_each_mapping(const std::filesystem::path& file,
                      const std::function<void(const ProcMapping&)>& visit);
// The first mapping of a file whose path contains `part`.
std::optional<ProcMapping> mapped_file(pid_t pid, std::string_view part);

}  // namespace pagescope
