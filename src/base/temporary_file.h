// A file or folder that only this user can read, and that is removed with this object.
#pragma once

#include <unistd.h>

#include <string>
#include <utility>

#include "base/descriptor.h"

namespace pagescope {

class TemporaryFile {
 public:
  // An empty file in TMPDIR. Throws Error.
  TemporaryFile();
  // The next two are false if they could not be made, and errno says why.
  // A file that can replace `target` in one step. Where the file system allows it, the draft has no
  // name until then, so it vanishes with the process, however that ends.
  static TemporaryFile draft_of(std::string target);
  static TemporaryFile folder_in(const std::string& parent);
  TemporaryFile(TemporaryFile&& other) noexcept;
  ~TemporaryFile();

  explicit operator bool() const { return file_ || !path_.empty(); }
  const std::string& path() const { return path_; }
  int descriptor() const { return file_.get(); }

  // Leaves it in place when this object is destroyed.
  void keep() { path_.clear(); }
  // Puts a draft in its target's place, and hands over the open file. False if that failed.
  Descriptor publish();

 private:
  explicit TemporaryFile(std::string target) : target_(std::move(target)) {}
  void create_in(const std::string& folder, const char* prefix);

  std::string path_, target_;
  Descriptor file_;
  pid_t owner_ = getpid();  // a forked child leaves its parent's files alone
};

}  // namespace pagescope
