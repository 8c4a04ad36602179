#include "recorder/writer.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "format/chunk.h"

namespace pagescope::gc {
namespace {

Failure cannot_write(const std::string& path, int error = errno) {
  return Failure{std::string(system_failure("cannot write " + path, error).what()) +
                 (error == ENOSPC || error == EFBIG || error == EDQUOT
                      ? "; free some space, or choose another path"
                      : "; choose a path in a folder that you can write to")};
}

void claim(const Descriptor& file, const std::string& path) {
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw PathInUse(path + " is being written by another profile; choose another path");
  std::string start(format::kMagic.size(), '\0');
  const ssize_t size = pread(file.get(), start.data(), start.size(), 0);
  if (size > 0 && format::kMagic.compare(0, size, start, 0, size) != 0)
    throw Failure(path + " exists and is not a capture; remove it, or choose another path");
}

}  // namespace

Writer::Writer(const std::string& path, Publish publish) : path_(path), owner_(getpid()) {
  const bool at_once = publish == Publish::as_written;
  // O_NONBLOCK: a pipe that nobody drains must fail the capture, not stall the host.
  file_ = Descriptor(
      open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK | (at_once ? O_CREAT : 0), 0600));
  if (!file_ && (at_once || errno != ENOENT)) throw cannot_write(path);
  if (file_) fstat(file_.get(), &identity_);
  const bool regular = S_ISREG(identity_.st_mode);
  if (regular) claim(file_, path);

  if (regular && at_once) {
    fchmod(file_.get(), 0600);
    if (ftruncate(file_.get(), 0) != 0) throw cannot_write(path);
  } else if (regular || !file_) {
    path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
    draft_path_ = path_ + ".XXXXXX";
    file_ = Descriptor(mkostemp(draft_path_.data(), O_CLOEXEC));
    if (!file_) throw cannot_write(path);
    fstat(file_.get(), &identity_);
  }
}

Writer::~Writer() {
  if (!draft_path_.empty() && getpid() == owner_) unlink(draft_path_.c_str());
  if (!still_ours()) file_.release();
}

// A program that closes every descriptor may since have opened a file of its own under our number.
bool Writer::still_ours() const {
  struct stat now {};
  return fstat(file_.get(), &now) == 0 && now.st_dev == identity_.st_dev &&
         now.st_ino == identity_.st_ino;
}

void Writer::append(std::string_view chunk) {
  if (getpid() != owner_) throw Failure("a forked child cannot write to its parent's capture");
  const std::lock_guard lock(mutex_);
  if (!still_ours()) throw Failure("the program closed " + path_);
  if (const int error = write_all(file_.get(), chunk)) {
    // Take back half a chunk, so that whatever is appended later can still be found.
    if (ftruncate(file_.get(), size_) == 0) lseek(file_.get(), size_, SEEK_SET);
    throw cannot_write(path_, error);
  }
  size_ += static_cast<off_t>(chunk.size());
}

void Writer::publish() {
  const std::lock_guard lock(mutex_);
  if (draft_path_.empty()) return;
  if (rename(draft_path_.c_str(), path_.c_str()) != 0) throw cannot_write(path_);
  draft_path_.clear();
}

}  // namespace pagescope::gc
