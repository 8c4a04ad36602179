#include "cli/attach/listening_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <thread>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/proc.h"
#include "format/chunk.h"
#include "format/message.h"

namespace pagescope::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kReadAttempts = 100;

std::optional<fs::path> listener_file(pid_t pid) {
  const std::string target = fmt::format("/memfd:{} (deleted)", format::kListenerName);
  std::error_code closed;
  std::vector<fs::path> tasks{proc(pid)};
  // The profiler's threads may have a descriptor table of their own.
  for (const fs::path& task : entries_of(proc(pid) / "task"))
    if (name_of_task(task) == "pagescope") tasks.push_back(task);
  for (const fs::path& task : tasks)
    for (const fs::path& link : entries_of(task / "fd"))
      if (fs::read_symlink(link, closed) == target) return link;
  return std::nullopt;
}

// Nothing if it was caught being rewritten.
std::optional<format::Listener> read_listener(const fs::path& file) try {
  const std::string bytes = read_file(file);
  if (bytes.size() < format::kChunkHeaderSize) return std::nullopt;
  const auto header = format::decode_chunk_header(bytes.substr(0, format::kChunkHeaderSize));
  if (!header || header->kind != format::ChunkKind::listener) return std::nullopt;
  return format::decode<format::Listener>(format::decode_chunk_payload(
      *header, bytes.substr(format::kChunkHeaderSize, header->stored_size)));
} catch (const format::Malformed&) {
  return std::nullopt;
}

}  // namespace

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
  const std::string through_its_root = through_root_of(pid_, state.capture);
  std::error_code missing;
  const bool differs = fs::exists(through_its_root, missing) &&
                       !fs::equivalent(through_its_root, state.capture, missing);
  return differs ? through_its_root : state.capture;
}

void ListeningProcess::request_snapshot(const format::Listener& state) const {
  const std::optional<pid_t> thread = thread_of(state);
  if (!thread) throw Error(fmt::format("process {} has stopped listening", pid_));
  if (!state.signal) {
    const Descriptor file(
        open(listener_file(pid_).value_or("").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (const int error = write_all(file.get(), "?"))
      throw system_failure(fmt::format("cannot ask process {}", pid_), error);
  } else if (tgkill(pid_, *thread, static_cast<int>(state.signal)) != 0)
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
  return listener && listener->signal && (listener->ended || thread_of(*listener));
}

bool ListeningProcess::answers_at_collections() const {
  const std::optional<format::Listener> listener = state();
  return listener && !listener->signal && !listener->ended && thread_of(*listener);
}

}  // namespace pagescope::cli
