#include "base/temporary_file.h"

#include <fcntl.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/proc.h"

namespace pagescope {
namespace {

namespace fs = std::filesystem;

std::string folder_of(const std::string& path) { return fs::path(path).replace_filename("."); }

}  // namespace

TemporaryFile::TemporaryFile() {
  const char* wanted = std::getenv("TMPDIR");
  const std::string folder = fs::absolute(wanted && *wanted ? wanted : "/tmp");
  create_in(folder, "pagescope");
  if (!file_)
    throw Error(std::string(system_failure("cannot create a file in " + folder).what()) +
                "; set TMPDIR to a writable folder");
}

TemporaryFile TemporaryFile::draft_of(std::string target) {
  TemporaryFile draft(std::move(target));
  const std::string folder = folder_of(draft.target_);
  draft.file_ = Descriptor(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
  if (!draft.file_ && errno == EOPNOTSUPP) draft.create_in(folder, ".pagescope");  // as on NFS
  return draft;
}

TemporaryFile TemporaryFile::folder_in(const std::string& parent) {
  TemporaryFile folder{std::string()};
  if (std::string path = fs::path(parent) / "pagescope-XXXXXX"; mkdtemp(path.data()))
    folder.path_ = std::move(path);
  return folder;
}

TemporaryFile::TemporaryFile(TemporaryFile&& other) noexcept
    : path_(std::exchange(other.path_, {})),
      target_(std::move(other.target_)),
      file_(std::move(other.file_)),
      owner_(other.owner_) {}

TemporaryFile::~TemporaryFile() {
  if (path_.empty() || getpid() != owner_ || unlink(path_.c_str()) == 0) return;
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void TemporaryFile::create_in(const std::string& folder, const char* prefix) {
  std::string path = fs::path(folder) / (std::string(prefix) + "-XXXXXX");
  file_ = Descriptor(mkostemp(path.data(), O_CLOEXEC));
  if (file_) path_ = std::move(path);
}

Descriptor TemporaryFile::publish() {
  // A link cannot replace a file, so the draft gets a name of its own for an instant.
  if (path_.empty()) {
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    std::string name =
        folder_of(target_) + "/.pagescope-" + std::to_string(owner_) + '-' + std::to_string(now);
    if (linkat(AT_FDCWD, path_of_descriptor(file_.get()).c_str(), AT_FDCWD, name.c_str(),
               AT_SYMLINK_FOLLOW) != 0)
      return Descriptor();
    path_ = std::move(name);
  }
  if (rename(path_.c_str(), target_.c_str()) != 0) return Descriptor();
  path_.clear();
  return std::move(file_);
}

}  // namespace pagescope
