#include "cli/jvm/shared_folder.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "capture/errors.h"
#include "cli/process.h"

namespace pagescope::cli::jvm {

SharedFolder::SharedFolder(pid_t pid)
    : tmp_(open(through_root_of(pid, "/tmp").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
  std::string path = fmt::format("/proc/self/fd/{}/pagescope-XXXXXX", tmp_.get());
  if (!mkdtemp(path.data()))
    throw Error(fmt::format("cannot write in the /tmp of process {}: {}; attaching needs that", pid,
                            std::strerror(errno)));
  path_ = path;
}

SharedFolder::~SharedFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace pagescope::cli::jvm
