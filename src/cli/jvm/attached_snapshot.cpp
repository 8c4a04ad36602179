#include "cli/jvm/attached_snapshot.h"

#include <fmt/core.h>

#include "capture/errors.h"
#include "cli/environment.h"
#include "cli/jvm/attach.h"
#include "cli/jvm/readiness.h"
#include "cli/process.h"

namespace pagescope::cli::jvm {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAgent = "libpagescope-hotspot.so";
constexpr const char* kCapture = "heap.pgs";

pid_t when_ready(pid_t pid, const Deadline& deadline) {
  require_same_user(pid);
  require_running(pid);
  wait_until_started(pid, deadline);
  return pid;
}

// The agent by a path that works in the JVM. One that is loaded already is never loaded anew.
std::string agent_for(pid_t pid, const SharedFolder& folder) {
  if (const std::optional<MappedFile> loaded = mapped_file(pid, kAgent)) return loaded->path;
  const fs::path agent = library_folder() / kAgent;
  if (!fs::exists(agent)) throw Error(agent.string() + " is missing; install a JDK and run `make`");
  std::error_code error;
  if (fs::equivalent(agent, through_root_of(pid, agent), error)) return agent;
  if (!fs::copy_file(agent, folder.for_us() / kAgent, error))
    throw Error(
        fmt::format("cannot copy the agent to the /tmp of process {}: {}", pid, error.message()));
  return folder.for_jvm() / kAgent;
}

}  // namespace

AttachedSnapshot::AttachedSnapshot(pid_t pid, bool holders, const Deadline& deadline)
    : folder_(when_ready(pid, deadline)) {
  const std::string options = fmt::format("{}snapshot={}", holders ? "" : "holders=0,",
                                          (folder_.for_jvm() / kCapture).string());
  load_agent(pid, agent_for(pid, folder_), options, deadline);
  const std::string reason = gc::read_file(path() + ".error");
  if (!reason.empty())
    throw Error(fmt::format("process {} took no snapshot: {}", pid,
                            reason.substr(0, reason.find_last_not_of('\n') + 1)));
  if (!fs::exists(path()))
    throw Error(fmt::format("process {} wrote no snapshot; is its /tmp full?", pid));
}

std::string AttachedSnapshot::path() const { return folder_.for_us() / kCapture; }

}  // namespace pagescope::cli::jvm
