#include "runtimes/hotspot/attach/attached_snapshot.h"

#include <fmt/core.h>

#include <sstream>

#include "base/error.h"
#include "base/proc.h"
#include "process/environment.h"
#include "process/target_folder.h"
#include "runtimes/hotspot/attach/attach.h"
#include "runtimes/hotspot/attach/readiness.h"

namespace pagescope::hotspot {
namespace {

constexpr const char* kAgent = "libpagescope-hotspot.so";

// One that is loaded already is never loaded anew.
std::string agent_for(const AttachRequest& request, TargetFolder& folder) {
  if (const auto loaded = mapped_file(request.pid, kAgent)) return loaded->name;
  if (const auto agent = library_folder() / kAgent; !std::filesystem::exists(agent))
    throw Error(agent.string() + " is missing; install a JDK and run `make`");
  if (request.time) folder.lend({kProbe});
  return folder.lend({kAgent}) + '/' + kAgent;
}

}  // namespace

void snapshot_by_attaching(const AttachRequest& request) {
  const pid_t pid = request.pid;
  require_permission(pid);
  require_running(pid);
  wait_until_started(pid, request.deadline);

  TargetFolder folder(pid);
  const std::string agent = agent_for(request, folder);
  if (request.time) {
    std::string timing;
    for (const auto& [name, value] : request.time->settings())
      timing += fmt::format("{}={},", name, value);
    load_agent(pid, agent, timing + "snapshot=" + folder.snapshot_path(), request.deadline);
    wait_for_samples(request, folder);
  }
  load_agent(
      pid, agent,
      fmt::format("{}snapshot={}", request.holders ? "" : "holders=0,", folder.snapshot_path()),
      request.deadline);
  const std::optional<std::string> capture = folder.find_snapshot();
  if (!capture) throw Error(fmt::format("process {} wrote no snapshot; is its /tmp full?", pid));
  request.use(*capture);
  if (request.leave_on.empty()) return;

  // The agent's options are split at commas, so each trigger is one of its own.
  std::string options;
  for (const auto& [name, value] : request.leave_on) {
    std::istringstream parts(value);
    for (std::string part; std::getline(parts, part, name == "at" ? ',' : '\0');)
      options += fmt::format("{}{}={}", options.empty() ? "" : ",", name, part);
  }
  load_agent(pid, agent, options, request.deadline);
}

}  // namespace pagescope::hotspot
