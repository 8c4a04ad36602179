#include "cli/temporary_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "capture/errors.h"
#include "cli/environment.h"

namespace pagescope::cli {
namespace {

std::filesystem::path temporary_folder() {
  const std::string folder = variable("TMPDIR");
  return std::filesystem::absolute(folder.empty() ? "/tmp" : folder);
}

}  // namespace

TemporaryFile::TemporaryFile()
    : path_(temporary_folder() / "pagescope-XXXXXX"),
      descriptor_(mkostemp(path_.data(), O_CLOEXEC)) {
  if (descriptor_ >= 0) return;
  const char* cause = std::strerror(errno);
  throw Error(fmt::format("cannot create a file in {}: {}; set TMPDIR to a writable folder",
                          temporary_folder().string(), cause));
}

TemporaryFile::~TemporaryFile() {
  close(descriptor_);
  unlink(path_.c_str());
}

}  // namespace pagescope::cli
