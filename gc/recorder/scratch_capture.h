// A capture in a temporary file, for handing one snapshot to the `pagescope` command.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "recorder/capture.h"

namespace pagescope::gc {

struct ScratchCapture {
  explicit ScratchCapture(const RuntimeName& runtime)
      : path(std::filesystem::temp_directory_path() / "pagescope-XXXXXX") {
    if (!Descriptor(mkostemp(path.data(), O_CLOEXEC)))
      throw system_failure("cannot create " + path);
    capture = std::make_shared<Capture>(path, runtime, Publish::when_whole);
  }
  ScratchCapture(const ScratchCapture&) = delete;
  ~ScratchCapture() { unlink(path.c_str()); }

  std::string path;
  std::shared_ptr<Capture> capture;
};

}  // namespace pagescope::gc
