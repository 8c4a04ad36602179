#include <fmt/core.h>

#include <charconv>
#include <chrono>
#include <thread>

#include "capture/capture.h"
#include "capture/errors.h"
#include "cli/console.h"
#include "cli/listening_process.h"
#include "cli/verbs.h"
#include "export/single_snapshot.h"
#include "recorder/quantities.h"
#include "report/escape.h"

namespace pagescope::cli {
namespace {

constexpr std::chrono::milliseconds kPollInterval{10};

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
  for (size_t index = snapshots.size(); index-- > 0;) {
    const std::string& trigger = snapshots[index].commit.trigger;
    if (trigger != "gc" && trigger != "peak") return index;
  }
  return capture.choose();
}

int snap(Arguments& arguments) {
  std::string pid;
  std::string copy;
  std::string timeout = "30s";
  arguments.required("PID", "", pid, "A process started with --at signal, or its `pagescope run`");
  arguments.optional("-o,--output", "FILE", copy,
                     "Also write the snapshot as a capture of its own");
  arguments.optional("--timeout", "TIME", timeout, "How long to wait (default: 30s)");
  arguments.parse();
  const auto patience = gc::parse_duration(timeout);

  const ListeningProcess process = ListeningProcess::find(parse_pid(pid));
  const format::Listener before = while_listening(process);
  refuse_if_ended(process, before);
  const std::string path = process.capture_path(before);
  if (!copy.empty()) refuse_to_overwrite(path, copy);

  const auto deadline = std::chrono::steady_clock::now() + patience;
  process.request_snapshot(before);
  for (format::Listener now = before; now.served <= before.requests;
       now = while_listening(process)) {
    refuse_if_ended(process, now);
    if (std::chrono::steady_clock::now() > deadline)
      throw Error(fmt::format("process {} took no snapshot within {}: {}", process.pid(), timeout,
                              why_not_yet(before, now)));
    std::this_thread::sleep_for(kPollInterval);
  }

  const Capture capture(path);
  const size_t index = newest_requested(capture);
  if (copy.empty()) {
    print(
        fmt::format("snapshot {} of process {} is in {}\n", index, process.pid(), printable(path)));
    return kExitDone;
  }
  Output output(copy, Output::Readers::owner);
  write_single_snapshot(capture, index, output);
  output.commit();
  if (copy != "-" && copy != "/dev/stdout")
    print(fmt::format("the snapshot of process {} is in {}\n", process.pid(), printable(copy)));
  return kExitDone;
}

}  // namespace

const Verb kSnap{"snap", "Take a snapshot of a running process, and wait for it",
                 "  pagescope snap 4711\n"
                 "  pagescope snap 4711 -o now.pgs --timeout 2m",
                 snap};

}  // namespace pagescope::cli
