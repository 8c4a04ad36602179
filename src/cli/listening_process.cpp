#include "cli/listening_process.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <thread>
#include <vector>

#include "capture/errors.h"
#include "format/chunk.h"
#include "format/message.h"

namespace pagescope::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kReadAttempts = 100;

fs::path proc(pid_t pid) { return fmt::format("/proc/{}", pid); }

// A process can end at any moment, so a folder that cannot be read counts as empty.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

// The last number on a line of a status file, or 0.
pid_t status_number(const fs::path& task, const std::string& label) {
  std::ifstream status(task / "status");
  for (std::string line; std::getline(status, line);)
    if (line.rfind(label, 0) == 0) return std::stoi(line.substr(line.rfind('\t') + 1));
  return 0;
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

bool is_pagescope_run(pid_t pid) {
  std::ifstream words(proc(pid) / "cmdline");
  std::string program;
  std::string verb;
  std::getline(std::getline(words, program, '\0'), verb, '\0');
  return fs::path(program).filename() == "pagescope" && verb == "run";
}

std::optional<fs::path> listener_file(pid_t pid) {
  const std::string target = fmt::format("/memfd:{} (deleted)", format::kListenerName);
  std::error_code closed;
  for (const fs::path& link : entries_of(proc(pid) / "fd"))
    if (fs::read_symlink(link, closed) == target) return link;
  return std::nullopt;
}

// Nothing if it was caught being rewritten.
std::optional<format::Listener> read_listener(const fs::path& file) try {
  std::ifstream stream(file, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(stream), {});
  if (bytes.size() < format::kChunkHeaderSize) return std::nullopt;
  const auto header = format::decode_chunk_header(bytes.substr(0, format::kChunkHeaderSize));
  if (!header || header->kind != format::ChunkKind::listener) return std::nullopt;
  return format::decode<format::Listener>(format::decode_chunk_payload(
      *header, bytes.substr(format::kChunkHeaderSize, header->stored_size)));
} catch (const format::Malformed&) {
  return std::nullopt;
}

}  // namespace

ListeningProcess ListeningProcess::find(pid_t pid) {
  if (access((proc(pid) / "fd").c_str(), R_OK) != 0)
    throw Error(errno == ENOENT
                    ? fmt::format("there is no process {}; find the id with `pgrep -a julia`", pid)
                    : fmt::format("process {} is another user's; run snap as that user", pid));
  if (ListeningProcess(pid).listens()) return ListeningProcess(pid);

  std::vector<pid_t> listening;
  if (is_pagescope_run(pid))
    for (const pid_t descendant : descendants_of(pid))
      if (ListeningProcess(descendant).listens()) listening.push_back(descendant);
  if (listening.size() == 1) return ListeningProcess(listening.front());
  if (!listening.empty())
    throw Error(fmt::format("process {} runs several that are listening; choose one of {}", pid,
                            fmt::join(listening, ", ")));
  throw Error(fmt::format(
      "process {} is not listening, so it was not signalled; start it with `pagescope run --at "
      "signal`, or call `PageScope.enable(path; at=:signal)` in it",
      pid));
}

std::optional<format::Listener> ListeningProcess::state() const {
  for (int attempt = 0; attempt < kReadAttempts; ++attempt) {
    const std::optional<fs::path> file = listener_file(pid_);
    if (!file) break;
    if (auto listener = read_listener(*file)) return listener;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return std::nullopt;
}

std::string ListeningProcess::capture_path(const format::Listener& state) const {
  const std::string through_its_root = (proc(pid_) / "root").string() + state.capture;
  std::error_code missing;
  const bool differs = fs::exists(through_its_root, missing) &&
                       !fs::equivalent(through_its_root, state.capture, missing);
  return differs ? through_its_root : state.capture;
}

void ListeningProcess::request_snapshot(const format::Listener& state) const {
  const std::optional<pid_t> thread = thread_of(state);
  if (!thread) throw Error(fmt::format("process {} has stopped listening", pid_));
  if (tgkill(pid_, *thread, static_cast<int>(state.signal)) != 0)
    throw Error(fmt::format("cannot signal process {}: {}", pid_, std::strerror(errno)));
}

std::optional<pid_t> ListeningProcess::thread_of(const format::Listener& state) const {
  for (const fs::path& task : entries_of(proc(pid_) / "task"))
    if (status_number(task, "NSpid:") == static_cast<pid_t>(state.thread))
      return std::stoi(task.filename());
  return std::nullopt;
}

// A child made by fork() has its parent's memfd, but not the thread.
bool ListeningProcess::listens() const {
  const std::optional<format::Listener> listener = state();
  return listener && (listener->ended || thread_of(*listener));
}

}  // namespace pagescope::cli
