#include "cli/attach/snapshots.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/proc.h"
#include "capture/capture.h"
#include "outside/outside_capture.h"
#include "process/deadline.h"
#include "process/target_folder.h"
#include "query/single_snapshot.h"

namespace pagescope::cli {
namespace {

std::string why_not_yet(const format::Listener& before, const format::Listener& now) {
  if (now.requests == before.requests) return "it has not seen the request (is it stopped?)";
  return fmt::format("{}; the ledger was written to {}, and the pages follow when they can",
                     now.obstacle.empty() ? "it is still busy (raise --timeout)" : now.obstacle,
                     now.capture);
}

format::Listener while_listening(const ListeningProcess& process) {
  if (std::optional<format::Listener> state = process.state()) return *std::move(state);
  throw Error(
      fmt::format("process {} ended or stopped profiling before it answered", process.pid()));
}

void refuse_if_ended(const ListeningProcess& process, const format::Listener& state) {
  if (state.ended)
    throw Error(fmt::format("profiling has ended in process {}{}{}", process.pid(),
                            state.obstacle.empty() ? "" : ": ", state.obstacle));
}

// Snapshots of the program's own collections may have followed the one that we asked for.
size_t newest_requested(const Capture& capture) {
  const std::vector<SnapshotEntry>& snapshots = capture.snapshots();
  for (size_t index = snapshots.size(); index-- > 0;)
    if (!follows_collection(trigger_of(snapshots[index].commit))) return index;
  return capture.choose();
}

void deliver(const Capture& capture, size_t index, Output& output) {
  write_single_snapshot(capture, index, output);
  output.commit();
}

// We must not replace a file that the process has open, such as its own capture.
void refuse_if_open_in(pid_t pid, const std::string& path) {
  std::error_code closed;
  if (path == "/dev/stdout" || !std::filesystem::is_regular_file(path, closed)) return;
  for (const std::filesystem::path& file : entries_of(proc(pid) / "fd"))
    if (std::filesystem::equivalent(file, path, closed))
      throw Error(fmt::format("process {} has {} open; give -o another path", pid, path));
}

}  // namespace

size_t snap_by_signal(const ListeningProcess& process, const std::string& copy,
                      const Deadline& deadline) {
  const format::Listener before = while_listening(process);
  refuse_if_ended(process, before);
  const std::string path = process.capture_path(before);
  if (!copy.empty()) refuse_to_overwrite(path, copy);

  process.request_snapshot(before);
  for (format::Listener now = before; now.served <= before.requests;
       now = while_listening(process)) {
    refuse_if_ended(process, now);
    deadline.wait_a_moment(process.pid(), why_not_yet(before, now));
  }

  const bool is_ours = path == before.capture && user_of(process.pid()) == geteuid();
  const Descriptor file = is_ours ? Descriptor() : open_file_of(process.pid(), before.capture);
  if (!is_ours && !file)
    throw Error(
        fmt::format("{} is not a file of process {}, or a link leads to it, so it was not read",
                    before.capture, process.pid()));
  const Capture capture(is_ours ? path : path_of_descriptor(file.get()));
  const size_t index = newest_requested(capture);
  if (!copy.empty()) {
    Output output(copy, Output::Readers::owner);
    deliver(capture, index, output);
  }
  return index;
}

void snap_by_attaching(const RuntimeProfile& profile, AttachRequest request,
                       const std::string& path) {
  refuse_if_open_in(request.pid, path);
  Output output(path, Output::Readers::owner);  // first, so that a bad path costs it no pause
  request.use = [&](const std::string& file) {
    const Capture capture(file);
    deliver(capture, capture.choose(), output);
  };
  profile.attach(request);
}

std::string snap_from_outside(pid_t pid, const std::string& path) {
  refuse_if_open_in(pid, path);
  Output output(path, Output::Readers::owner);
  std::string capture = outside::capture_of(pid);
  output.write(capture);
  output.commit();
  return capture;
}

}  // namespace pagescope::cli
