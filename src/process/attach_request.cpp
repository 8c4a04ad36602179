#include "process/attach_request.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/proc.h"
#include "process/deadline.h"
#include "process/target_folder.h"

namespace pagescope {

void require_running(pid_t pid) {
  const char state = state_of(pid);
  if (state == 'X' || state == 'Z')
    throw Error(fmt::format("process {} ended before it answered", pid));
  if (state == 'T' || state == 't')
    throw Error(fmt::format("process {0} is stopped; resume it with `kill -CONT {0}`", pid));
}

SettingList TimeWanted::settings() const {
  constexpr std::chrono::seconds kGrace{60};
  const auto lifetime = std::chrono::ceil<std::chrono::seconds>(duration) + kGrace;
  return {{"lifetime", std::to_string(lifetime.count())}, {"time", mode}, {"interval", interval}};
}

void wait_for_samples(const AttachRequest& request, TargetFolder& folder) {
  while (!folder.has_begun_sampling()) {
    require_running(request.pid);
    folder.find_snapshot();
    request.deadline.wait_a_moment(request.pid, "it has not begun to sample");
  }
  const auto end = std::chrono::steady_clock::now() + request.time.value_or(TimeWanted{}).duration;
  do {
    request.deadline.wait_a_moment(request.pid, "it was still being sampled");
    require_running(request.pid);
    folder.find_snapshot();
  } while (std::chrono::steady_clock::now() < end);
}

}  // namespace pagescope
