#include "runtimes/hotspot/attach/readiness.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/proc.h"
#include "process/attach_request.h"
#include "runtimes/hotspot/attach/perf_data.h"
#include "runtimes/hotspot/attach/vm_flags.h"

namespace pagescope::hotspot {
namespace {

constexpr std::chrono::seconds kRestOfStartUp{3};

bool has_effective_id(pid_t pid, const char* label, id_t id) {
  const std::vector<std::string> ids = status_fields(proc(pid), label);
  return ids.size() > 1 && ids[1] == std::to_string(id);
}

bool catches(pid_t pid, int signal) {
  const std::vector<std::string> mask = status_fields(proc(pid), "SigCgt:");
  return !mask.empty() && (std::stoull(mask.front(), nullptr, 16) >> (signal - 1) & 1) != 0;
}

std::optional<bool> attach_is_disabled(pid_t pid) {
  // The first of these digits says whether it can be attached to.
  const std::optional<std::string> capabilities = text_counter(pid, "sun.rt.jvmCapabilities");
  if (capabilities && !capabilities->empty()) return capabilities->front() != '1';
  return boolean_flag(pid, "DisableAttachMechanism");
}

}  // namespace

// HotSpot also lets root in.
void require_permission(pid_t pid) {
  if (geteuid() == 0) return;
  if (!has_effective_id(pid, "Uid:", geteuid()))
    throw Error(
        fmt::format("process {} is another user's; run snap as that user, or with sudo", pid));
  if (!has_effective_id(pid, "Gid:", getegid()))
    throw Error(fmt::format("process {} runs in another group; run snap in that group", pid));
}

// Threads::create_vm starts the service thread once it handles SIGQUIT, and the notification
// thread, which is optional, once it takes agents.
void wait_until_started(pid_t pid, const Deadline& deadline) {
  const auto wait = [&] {
    require_running(pid);
    deadline.wait_a_moment(pid, "it has not finished starting, or is not HotSpot 17 or later");
  };
  while (!has_thread(pid, "Service Thread")) wait();
  const auto enough = std::chrono::steady_clock::now() + kRestOfStartUp;
  while (!has_thread(pid, "Notification Thread") && std::chrono::steady_clock::now() < enough)
    wait();
}

void require_harmless_sigquit(pid_t pid) {
  const std::optional<bool> disabled = attach_is_disabled(pid);
  if (!disabled)
    throw Error(fmt::format(
        "process {0} was not signalled, as it may have attaching disabled: it has no hsperfdata "
        "file, and its flags cannot be read; if it allows attaching, run `jcmd {0} VM.version` "
        "first, or start it with -XX:+StartAttachListener",
        pid));
  if (*disabled)
    throw Error(
        fmt::format("process {} has attaching disabled, so it was not signalled; start it without "
                    "-XX:+DisableAttachMechanism, or with `pagescope run --at signal`",
                    pid));
  if (!catches(pid, SIGQUIT) || !has_thread(pid, "Signal Dispatcher") ||
      boolean_flag(pid, "ReduceSignalUsage").value_or(false))
    throw Error(fmt::format(
        "process {} has no attach socket in /tmp, and does not handle the SIGQUIT that asks for "
        "one, so it was not signalled; start it without -Xrs, or with `pagescope run --at signal`",
        pid));
  require_running(pid);
}

}  // namespace pagescope::hotspot
