// A private folder in a JVM's /tmp, which need not be our /tmp. It is removed with this object.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "recorder/descriptor.h"

namespace pagescope::cli::jvm {

class SharedFolder {
 public:
  // Throws Error.
  explicit SharedFolder(pid_t pid);
  SharedFolder(const SharedFolder&) = delete;
  SharedFolder& operator=(const SharedFolder&) = delete;
  ~SharedFolder();

  const std::filesystem::path& for_us() const { return path_; }
  std::filesystem::path for_jvm() const { return "/tmp" / path_.filename(); }

 private:
  gc::Descriptor tmp_;  // keeps the folder in reach after the JVM has ended
  std::filesystem::path path_;
};

}  // namespace pagescope::cli::jvm
