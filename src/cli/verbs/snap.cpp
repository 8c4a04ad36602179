#include <fmt/core.h>

#include <charconv>

#include "base/error.h"
#include "base/proc.h"
#include "capture/capture.h"
#include "cli/attach/listening_process.h"
#include "cli/attach/snap_target.h"
#include "cli/console.h"
#include "cli/verbs/verbs.h"
#include "process/deadline.h"
#include "query/single_snapshot.h"
#include "text/escape.h"

namespace pagescope::cli {
namespace {

pid_t parse_pid(const std::string& text) {
  pid_t pid = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), pid);
  if (error != std::errc() || end != text.data() + text.size() || pid <= 0)
    throw Error("PID is a process id, such as 4711, not '" + text + "'");
  return pid;
}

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

void announce(pid_t pid, const std::string& path) {
  if (!is_standard_output(path))
    print(fmt::format("the snapshot of process {} is in {}\n", pid, printable(path)));
}

void snap_by_signal(const ListeningProcess& process, const std::string& copy,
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

  const Capture capture(path);
  const size_t index = newest_requested(capture);
  if (copy.empty()) {
    print(
        fmt::format("snapshot {} of process {} is in {}\n", index, process.pid(), printable(path)));
    return;
  }
  Output output(copy, Output::Readers::owner);
  deliver(capture, index, output);
  announce(process.pid(), copy);
}

std::string unused_name(pid_t pid) {
  for (int number = 1;; ++number) {
    std::string name = fmt::format("heap-{}-{}.pgs", pid, number);
    if (!std::filesystem::exists(name)) return name;
  }
}

// Such as its own capture, under `pagescope run`.
void refuse_if_open_in(pid_t pid, const std::string& path) {
  std::error_code closed;
  if (path == "/dev/stdout" || !std::filesystem::is_regular_file(path, closed)) return;
  for (const std::filesystem::path& file : entries_of(proc(pid) / "fd"))
    if (std::filesystem::equivalent(file, path, closed))
      throw Error(fmt::format("process {} has {} open; give -o another path", pid, path));
}

void snap_by_attaching(const SnapTarget& target, const std::string& path, bool holders,
                       const Deadline& deadline) {
  refuse_if_open_in(target.pid, path);
  Output output(path, Output::Readers::owner);  // first, so that a bad path costs it no pause
  target.attach_with->attach({target.pid, holders, deadline, [&](const std::string& file) {
                                const Capture capture(file);
                                deliver(capture, capture.choose(), output);
                              }});
  announce(target.pid, path);
}

int snap(Arguments& arguments) {
  std::string pid;
  std::string path;
  std::string timeout = "30s";
  bool no_holders = false;
  arguments.required(
      "PID", "", pid,
      fmt::format("A {}, a process started with --at signal, or the `pagescope run` of either",
                  each_runtimes(&RuntimeFacts::attachable, ", a ")));
  arguments.optional("-o,--output", "FILE", path,
                     "Write the snapshot as a capture of its own (when attaching: heap-PID-N.pgs)");
  arguments.flag("--no-holders", no_holders, "When attaching: do not trace who holds each object");
  arguments.optional("--timeout", "TIME", timeout, "How long to wait (default: 30s)");
  arguments.parse();
  const Deadline deadline(timeout);

  const SnapTarget target = find_snap_target(parse_pid(pid));
  if (target.attach_with) {
    snap_by_attaching(target, path.empty() ? unused_name(target.pid) : path, !no_holders, deadline);
  } else {
    if (no_holders) tell("--no-holders is ignored: a listening process keeps its own settings");
    snap_by_signal(ListeningProcess(target.pid), path, deadline);
  }
  return kExitDone;
}

}  // namespace

const Verb kSnap{"snap", "Take a snapshot of a running process, and wait for it",
                 "  pagescope snap 4711\n"
                 "  pagescope snap 4711 -o now.pgs --timeout 2m",
                 snap};

}  // namespace pagescope::cli
