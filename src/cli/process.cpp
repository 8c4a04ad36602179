#include "cli/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

#include "recorder/descriptor.h"

namespace pagescope::cli {

namespace fs = std::filesystem;

fs::path proc(pid_t pid) { return fmt::format("/proc/{}", pid); }

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

fs::path through_root_of(pid_t pid, const std::string& path) {
  return (proc(pid) / "root").string() + path;
}

std::vector<std::string> status_fields(const fs::path& task, std::string_view label) {
  std::ifstream status(task / "status");
  for (std::string line; std::getline(status, line);) {
    if (line.rfind(label, 0) != 0) continue;
    std::istringstream fields(line.substr(label.size()));
    return {std::istream_iterator<std::string>(fields), {}};
  }
  return {};
}

pid_t status_number(const fs::path& task, std::string_view label) {
  const std::vector<std::string> fields = status_fields(task, label);
  return fields.empty() ? 0 : std::stoi(fields.back());
}

char state_of(pid_t pid) {
  const std::vector<std::string> fields = status_fields(proc(pid), "State:");
  return fields.empty() ? 'X' : fields.front().front();
}

bool has_thread(pid_t pid, std::string_view name) {
  constexpr size_t kBytesKept = 15;
  const std::string line = fmt::format("{}\n", name.substr(0, kBytesKept));
  const std::vector<fs::path> tasks = entries_of(proc(pid) / "task");
  return std::any_of(tasks.begin(), tasks.end(),
                     [&](const fs::path& task) { return gc::read_file(task / "comm") == line; });
}

std::optional<MappedFile> mapped_file(pid_t pid, std::string_view part) {
  constexpr std::string_view kDeleted = " (deleted)";
  std::ifstream maps(proc(pid) / "maps");
  for (std::string line; std::getline(maps, line);) {
    const size_t start = line.find('/');
    if (line.find(part, start) == std::string::npos) continue;
    const bool is_deleted = line.substr(line.size() - kDeleted.size()) == kDeleted;
    if (is_deleted) line.resize(line.size() - kDeleted.size());
    return MappedFile{std::stoull(line, nullptr, 16), line.substr(start), is_deleted};
  }
  return std::nullopt;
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

}  // namespace pagescope::cli
