#include "cli/attach/snap_target.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "base/error.h"
#include "base/proc.h"
#include "cli/attach/listening_process.h"
#include "runtimes/profile.h"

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

// `pid` if it qualifies or, under a `pagescope run`, the only descendant that does.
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

// A thread's id, as top shows it, stands for its process.
pid_t process_of(pid_t pid) {
  if (access((proc(pid) / "fd").c_str(), R_OK) != 0)
    throw Error(
        errno == ENOENT
            ? fmt::format("there is no process {}; find the id with `pgrep -a NAME`", pid)
            : fmt::format("process {} is another user's; run snap as that user, or with sudo",
                          pid));
  const pid_t process = status_number(proc(pid), "Tgid:");
  return process ? process : pid;
}

SnapTarget target_for(pid_t pid, bool may_inject) {
  using Way = SnapTarget::Way;
  if (listens(pid)) return {pid, Way::signal};
  if (may_inject || !profile_of_running(pid).attachable.empty()) return {pid, Way::attach};
  return {pid,
          ListeningProcess(pid).answers_at_collections() ? Way::next_collection : Way::outside};
}

}  // namespace

SnapTarget find_snap_target(pid_t pid, bool may_inject) {
  pid = process_of(pid);
  if (const auto found = the_one(pid, listens, "that are listening"))
    return target_for(*found, may_inject);
  for (const RuntimeProfile* profile : runtime_profiles()) {
    const auto runs_it = [&](pid_t each) {
      return &profile_of_running(each) == profile && !is_pagescope_run(each);
    };
    const std::string plural =
        profile->attachable.empty() ? profile->name + " processes" : profile->attachable + 's';
    if (const auto found = the_one(pid, runs_it, plural)) return target_for(*found, may_inject);
  }
  return target_for(pid, may_inject);
}

std::vector<SnapTarget> find_family(pid_t pid, bool may_inject) {
  std::vector<pid_t> family = descendants_of(pid = process_of(pid));
  family.insert(family.begin(), pid);
  std::vector<SnapTarget> targets;
  for (const pid_t member : family)
    if (member != getpid() && !is_pagescope_run(member) && state_of(member) != 'Z')
      targets.push_back(target_for(member, may_inject));
  return targets;
}

}  // namespace pagescope::cli
