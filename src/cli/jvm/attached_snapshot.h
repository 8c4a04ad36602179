// One snapshot of a running JVM, in a capture that lasts as long as this object.
#pragma once

#include <sys/types.h>

#include <string>

#include "cli/deadline.h"
#include "cli/jvm/shared_folder.h"

namespace pagescope::cli::jvm {

class AttachedSnapshot {
 public:
  // Throws Error.
  AttachedSnapshot(pid_t pid, bool holders, const Deadline& deadline);

  std::string path() const;

 private:
  SharedFolder folder_;
};

}  // namespace pagescope::cli::jvm
