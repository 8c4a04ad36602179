// The capture file. Chunks from any thread are appended whole, behind one mutex.
#pragma once

#include <sys/stat.h>

#include <mutex>
#include <string>
#include <string_view>

#include "recorder/descriptor.h"
#include "recorder/failure.h"

namespace pagescope::gc {

// Another process is writing to that path.
struct PathInUse : Failure {
  using Failure::Failure;
};

enum class Publish {
  as_written,  // others can read the file while it grows
  when_whole,  // what was at the path stays until publish()
};

class Writer {
 public:
  // Replaces an older capture, but refuses to replace any other file.
  Writer(const std::string& path, Publish publish);
  ~Writer();

  void append(std::string_view chunk);
  void publish();
  const std::string& path() const { return path_; }

 private:
  bool still_ours() const;

  std::mutex mutex_;
  std::string path_;
  std::string draft_path_;
  Descriptor file_;
  struct stat identity_ {};
  pid_t owner_;
  off_t size_ = 0;
};

}  // namespace pagescope::gc
