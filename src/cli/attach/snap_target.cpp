#include "cli/attach/snap_target.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "base/error.h"
#include "base/proc.h"
#include "cli/attach/listening_process.h"

namespace pagescope::cli {
namespace {

namespace fs = std::filesystem;

bool is_pagescope_run(pid_t pid) {
  std::ifstream words(proc(pid) / "cmdline");
  std::string program;
  std::string verb;
  std::getline(std::getline(words, program, '\0'), verb, '\0');
  return fs::path(program).filename() == "pagescope" && verb == "run";
}

bool listens(pid_t pid) { return ListeningProcess(pid).listens(); }

// A shell that only waits for another listener.
bool is_launcher(pid_t pid) {
  if (!mapped_file(pid, "libpagescope-native.so")) return false;
  const std::vector<pid_t> descendants = descendants_of(pid);
  return std::any_of(descendants.begin(), descendants.end(), listens);
}

std::optional<pid_t> the_one(pid_t pid, const std::function<bool(pid_t)>& qualifies,
                             const std::string& plural) {
  if (qualifies(pid)) return pid;
  std::vector<pid_t> found;
  if (is_pagescope_run(pid))
    for (const pid_t descendant : descendants_of(pid))
      if (qualifies(descendant) && !is_launcher(descendant)) found.push_back(descendant);
  if (found.size() > 1)
    throw Error(fmt::format("process {} runs several {}; choose one of {}", pid, plural,
                            fmt::join(found, ", ")));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace

SnapTarget find_snap_target(pid_t pid) {
  if (access((proc(pid) / "fd").c_str(), R_OK) != 0)
    throw Error(errno == ENOENT
                    ? fmt::format("there is no process {}; find the id with `pgrep -a NAME`", pid)
                    : fmt::format("process {} is another user's; run snap as that user", pid));
  // A thread's id, as top shows it, stands for its process.
  if (const pid_t process = status_number(proc(pid), "Tgid:")) pid = process;
  if (const auto found = the_one(pid, listens, "that are listening")) return {*found, nullptr};
  for (const RuntimeProfile* profile : runtime_profiles()) {
    const auto can_attach = [&](pid_t candidate) { return profile->can_attach(candidate); };
    if (const auto found = the_one(pid, can_attach, profile->attachable + 's'))
      return {*found, profile};
  }
  throw Error(fmt::format(
      "process {} is not a {} and is not listening, so it was not signalled; start it with "
      "`pagescope run --at signal`, or {}",
      pid, each_runtimes(&RuntimeFacts::attachable, " or a "),
      each_runtimes(&RuntimeFacts::how_to_listen, ", or ")));
}

}  // namespace pagescope::cli
