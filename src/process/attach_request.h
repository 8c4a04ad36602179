// What `snap` asks of a process that it attaches to.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <string>

namespace pagescope {

class Deadline;

struct AttachRequest {
  pid_t pid;
  bool holders;
  std::map<std::string, std::string> leave_on;  // settings by name, if profiling is to go on
  const Deadline& deadline;
  std::function<void(const std::string& capture)> use;  // the file lasts only for this call
};

// Throws Error if it has ended, or is stopped.
void require_running(pid_t pid);

}  // namespace pagescope
