#include "runtimes/hotspot/attach/attached_snapshot.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstring>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/proc.h"
#include "base/temporary_file.h"
#include "process/environment.h"
#include "runtimes/hotspot/attach/attach.h"
#include "runtimes/hotspot/attach/readiness.h"

namespace pagescope::hotspot {

namespace {

namespace fs = std::filesystem;

constexpr const char* kAgent = "libpagescope-hotspot.so";
constexpr const char* kCapture = "heap.pgs";

// `folder` is in the JVM's /tmp, which need not be ours.
fs::path as_jvm_sees(const fs::path& folder) { return "/tmp" / folder.filename(); }

// The agent by a path that works in the JVM. One that is loaded already is never loaded anew.
std::string agent_for(pid_t pid, const fs::path& folder) {
  if (const auto loaded = mapped_file(pid, kAgent)) return loaded->name;
  const fs::path agent = library_folder() / kAgent;
  if (!fs::exists(agent)) throw Error(agent.string() + " is missing; install a JDK and run `make`");
  std::error_code error;
  if (fs::equivalent(agent, through_root_of(pid, agent), error)) return agent;
  if (!fs::copy_file(agent, folder / kAgent, error))
    throw Error(
        fmt::format("cannot copy the agent to the /tmp of process {}: {}", pid, error.message()));
  return as_jvm_sees(folder) / kAgent;
}

}  // namespace

void snapshot_by_attaching(const AttachRequest& request) {
  const pid_t pid = request.pid;
  require_same_user(pid);
  require_running(pid);
  wait_until_started(pid, request.deadline);

  // This keeps the folder in reach after the JVM has ended.
  const Descriptor tmp(
      open(through_root_of(pid, "/tmp").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  const TemporaryFile scratch = TemporaryFile::folder_in(path_of_descriptor(tmp.get()));
  if (!scratch)
    throw Error(fmt::format("cannot write in the /tmp of process {}: {}; attaching needs that", pid,
                            std::strerror(errno)));
  const fs::path folder = scratch.path();

  const std::string options = fmt::format("{}snapshot={}", request.holders ? "" : "holders=0,",
                                          (as_jvm_sees(folder) / kCapture).string());
  load_agent(pid, agent_for(pid, folder), options, request.deadline);
  const std::string capture = folder / kCapture;
  if (const std::string reason = read_file(capture + ".error"); !reason.empty())
    throw Error(fmt::format("process {} took no snapshot: {}", pid,
                            reason.substr(0, reason.find_last_not_of('\n') + 1)));
  if (!fs::exists(capture))
    throw Error(fmt::format("process {} wrote no snapshot; is its /tmp full?", pid));
  request.use(capture);
}

}  // namespace pagescope::hotspot
