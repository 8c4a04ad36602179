#include "base/proc.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <sstream>

#include "base/descriptor.h"

namespace pagescope {
namespace {

namespace fs = std::filesystem;

// Moves `text` past its first word, and the spaces after that.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(text.find_first_not_of(' ', word.size()), text.size()));
  return word;
}

uint64_t number_in(std::string_view text, int base = 10) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

// A piece at a time, since smaps can take megabytes. Streams would take memory from malloc.
template <class Visit>
bool for_each_line(const fs::path& path, Visit visit) {
  constexpr size_t kPieceBytes = 4096;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  for (std::string text; file;) {
    const size_t kept = text.size();
    text.resize(kept + kPieceBytes);
    const ssize_t size = TEMP_FAILURE_RETRY(read(file.get(), &text[kept], kPieceBytes));
    if (size <= 0) return size == 0;
    text.resize(kept + size);
    size_t start = 0;
    for (size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1)
      visit(std::string_view(text).substr(start, end - start));
    text.erase(0, start);
  }
  return false;
}

// As in "7f00-7f20 r-xp 00000000 fe:00 4711   /usr/lib/libc.so.6".
void parse_mapping(std::string_view line, ProcMapping& mapping) {
  constexpr std::string_view kDeleted = " (deleted)";
  const std::string_view range = take_word(line);
  mapping.start = number_in(range, 16);
  mapping.end = number_in(range.substr(range.find('-') + 1), 16);
  const std::string_view permissions = take_word(line);
  mapping.is_readable = permissions.find('r') != std::string_view::npos;
  mapping.is_writable = permissions.find('w') != std::string_view::npos;
  mapping.is_shared = permissions.find('s') != std::string_view::npos;
  mapping.is_executable = permissions.find('x') != std::string_view::npos;
  for (int skipped = 0; skipped < 3; ++skipped) take_word(line);
  mapping.is_deleted =
      line.size() > kDeleted.size() && line.substr(line.size() - kDeleted.size()) == kDeleted;
  mapping.name = line.substr(0, line.size() - (mapping.is_deleted ? kDeleted.size() : 0));
  mapping.resident = mapping.proportional = mapping.swapped = 0;
}

}  // namespace

fs::path proc(pid_t pid) { return "/proc/" + std::to_string(pid); }

fs::path own_proc(const char* name) { return std::string("/proc/self/") + name; }

std::string path_of_descriptor(int descriptor) {
  // Not /proc/self: our threads may have a descriptor table of their own.
  return "/proc/thread-self/fd/" + std::to_string(descriptor);
}

fs::path through_root_of(pid_t pid, const std::string& path) {
  return (proc(pid) / "root").string() + path;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

std::optional<uint64_t> number_after(const std::string& text, const std::string& label) {
  const size_t at = text.find(label);
  const size_t start =
      at == std::string::npos ? at : text.find_first_not_of(" \t", at + label.size());
  if (start == std::string::npos || text[start] < '0' || text[start] > '9') return std::nullopt;
  return number_in(std::string_view(text).substr(start));
}

std::optional<uint64_t> machine_number(const char* file, const std::string& label) {
  return number_after(read_file(std::string("/proc/") + file), label);
}

std::optional<uint64_t> resident_bytes() {
  const std::optional<uint64_t> pages = number_after(read_file(own_proc("statm")), " ");
  return pages ? std::optional(*pages * getpagesize()) : std::nullopt;
}

std::optional<uint64_t> highest_resident_bytes() {
  const std::optional<uint64_t> kib = number_after(read_file(own_proc("status")), "VmHWM:");
  return kib ? std::optional(*kib << 10) : std::nullopt;
}

ThreadState own_thread(pid_t id) {
  ThreadState thread{id, std::nullopt};
  // The line is "running", or the call, its arguments, the stack pointer and the program counter.
  const std::string line = read_file(own_proc("task") / std::to_string(id) / "syscall");
  if (const size_t last_space = line.rfind(' '); last_space != std::string::npos) {
    thread.system_call = std::strtol(line.c_str(), nullptr, 10);
    thread.stack_pointer = std::strtoull(&line[line.rfind(' ', last_space - 1) + 1], nullptr, 16);
    thread.program_counter = std::strtoull(&line[last_space + 1], nullptr, 16);
  }
  return thread;
}

std::vector<ThreadState> own_threads() {
  std::vector<ThreadState> threads;
  for (const fs::path& task : entries_of(own_proc("task"))) {
    const ThreadState thread = own_thread(static_cast<pid_t>(number_in(task.filename().native())));
    if (!thread.system_call || thread.stack_pointer) threads.push_back(thread);
  }
  return threads;
}

std::vector<std::string> status_fields(const fs::path& task, std::string_view label) {
  std::istringstream fields;
  for_each_line(task / "status", [&](std::string_view line) {
    if (line.rfind(label, 0) == 0) fields.str(std::string(line.substr(label.size())));
  });
  return {std::istream_iterator<std::string>(fields), {}};
}

pid_t status_number(const fs::path& task, std::string_view label) {
  const std::vector<std::string> fields = status_fields(task, label);
  return fields.empty() ? 0 : static_cast<pid_t>(number_in(fields.back()));
}

char state_of(pid_t pid) {
  const std::vector<std::string> fields = status_fields(proc(pid), "State:");
  return fields.empty() ? 'X' : fields.front().front();
}

std::string start_time_of(pid_t pid) {
  constexpr int kFieldsFromName = 20;
  const std::string line = read_file(proc(pid) / "stat");
  std::string_view rest = std::string_view(line).substr(line.rfind(')') + 1);
  for (int count = 0; count < kFieldsFromName; ++count) take_word(rest);
  return std::string(take_word(rest));
}

std::string name_of_task(const fs::path& task) {
  const std::string line = read_file(task / "comm");
  return line.substr(0, line.find('\n'));
}

bool has_thread(pid_t pid, std::string_view name) {
  constexpr size_t kBytesKept = 15;
  const std::vector<fs::path> tasks = entries_of(proc(pid) / "task");
  return std::any_of(tasks.begin(), tasks.end(), [&](const fs::path& task) {
    return name_of_task(task) == name.substr(0, kBytesKept);
  });
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::vector<std::pair<pid_t, pid_t>> parents;
  for (const fs::path& entry : entries_of("/proc"))
    if (const pid_t pid = status_number(entry, "Tgid:"); pid && entry == proc(pid))
      parents.emplace_back(pid, status_number(entry, "PPid:"));

  std::vector<pid_t> family{ancestor};
  for (size_t next = 0; next < family.size(); ++next)
    for (const auto& [pid, parent] : parents)
      if (parent == family[next] && pid != ancestor) family.push_back(pid);
  return {family.begin() + 1, family.end()};
}

bool for_each_mapping(const fs::path& file, const std::function<void(const ProcMapping&)>& visit) {
  ProcMapping mapping;
  const bool was_read = for_each_line(file, [&](std::string_view line) {
    if (line.empty()) return;
    if (line[0] < 'A' || line[0] > 'Z') {
      if (mapping.end) visit(mapping);
      parse_mapping(line, mapping);
    } else if (const std::string_view label = take_word(line); label == "Rss:") {
      mapping.resident = number_in(line) << 10;
    } else if (label == "Pss:") {
      mapping.proportional = number_in(line) << 10;
    } else if (label == "Swap:") {
      mapping.swapped = number_in(line) << 10;
    }
  });
  if (mapping.end) visit(mapping);
  return was_read;
}

std::optional<ProcMapping> mapped_file(pid_t pid, std::string_view part) {
  std::optional<ProcMapping> found;
  for_each_mapping(proc(pid) / "maps", [&](const ProcMapping& mapping) {
    if (!found && mapping.name.find(part) != std::string::npos) found = mapping;
  });
  return found;
}

}  // namespace pagescope
