// What `snap` asks of a process that it attaches to.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pagescope {

class Deadline;
class TargetFolder;

// The program that names the C functions in samples of time.
constexpr const char* kProbe = "pagescope-probe";

using SettingList = std::vector<std::pair<std::string, std::string>>;

// Time is sampled for so long before the snapshot, into the same capture.
struct TimeWanted {
  // What to send the process. With these it stops sampling by itself if `snap` never comes back.
  SettingList settings() const;

  std::string mode, interval;
  std::chrono::microseconds duration;
};

struct AttachRequest {
  pid_t pid;
  bool holders;
  std::map<std::string, std::string> leave_on;  // settings by name, if profiling is to go on
  const Deadline& deadline;
  std::function<void(const std::string& capture)> use;  // the file lasts only for this call
  std::optional<TimeWanted> time{};
};

// Throws Error if it has ended, or is stopped.
void require_running(pid_t pid);
// Waits while the process samples. Throws Error if it cannot, or if it ends.
void wait_for_samples(const AttachRequest& request, TargetFolder& folder);

}  // namespace pagescope
