// Files that are shared with a process that may be another user's, or in a container. Nothing here
// follows a link that the process could have made.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.h"
#include "base/temporary_file.h"

namespace pagescope {

// A temporary folder in that process's /tmp. Everything throws Error.
class TargetFolder {
 public:
  explicit TargetFolder(pid_t pid);

  // A folder, as the process names it, in which it can load these files of our library folder.
  std::string lend(const std::vector<std::string>& names);
  // Where the process is to write its snapshot. If it cannot, it says why in a file beside that.
  std::string snapshot_path() const;
  // A path that opens the snapshot while this object lasts. Nothing until it has been written.
  std::optional<std::string> find_snapshot();
  // Whether the process has begun to sample time, which it says with a file too.
  bool has_begun_sampling() const;
  // For a process that goes on needing what it was lent.
  void keep_what_was_lent();

 private:
  void copy(const std::string& name, int into) const;

  const pid_t pid_;
  const Descriptor tmp_;  // it keeps the folder in reach after the process has ended
  TemporaryFile folder_;
  Descriptor top_, results_, snapshot_;
  bool has_lent_ = false;
};

// Opens a regular file for reading, by an absolute path of that process's. If the process is
// another user's, the file must be too. Not open if there is no such file.
Descriptor open_file_of(pid_t pid, const std::string& path);

uid_t user_of(pid_t pid);

}  // namespace pagescope
