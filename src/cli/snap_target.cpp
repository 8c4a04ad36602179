#include "cli/snap_target.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "capture/errors.h"
#include "cli/listening_process.h"
#include "cli/process.h"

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
bool is_jvm(pid_t pid) { return mapped_file(pid, "/libjvm.so").has_value(); }

std::optional<pid_t> the_one(pid_t pid, bool (*qualifies)(pid_t), const char* plural) {
  if (qualifies(pid)) return pid;
  std::vector<pid_t> found;
  if (is_pagescope_run(pid))
    for (const pid_t descendant : descendants_of(pid))
      if (qualifies(descendant)) found.push_back(descendant);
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
  if (const auto found = the_one(pid, listens, "that are listening"))
    return {*found, SnapTarget::Route::signal};
  if (const auto found = the_one(pid, is_jvm, "JVMs")) return {*found, SnapTarget::Route::attach};
  throw Error(fmt::format(
      "process {} is not a JVM and is not listening, so it was not signalled; start it with "
      "`pagescope run --at signal`, or call `PageScope.enable(path; at=:signal)` in it",
      pid));
}

}  // namespace pagescope::cli
