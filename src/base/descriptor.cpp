#include "base/descriptor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>

namespace pagescope {

Descriptor::Descriptor(int fd) : fd_(fd) {
  if (fd >= 0) identity_ = identity_of(fd);
}

Descriptor::~Descriptor() {
  if (is_intact()) close(fd_);
}

std::pair<uint64_t, uint64_t> Descriptor::identity_of(int fd) {
  struct stat file {};
  fstat(fd, &file);
  return {file.st_dev, file.st_ino};
}

int write_all(int fd, std::string_view bytes) noexcept {
  sigset_t fatal;
  sigset_t host_mask;
  sigemptyset(&fatal);
  sigaddset(&fatal, SIGPIPE);
  sigaddset(&fatal, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &fatal, &host_mask);
  int error = 0;
  while (!bytes.empty() && !error) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (written < 0)
      error = errno;
    else
      bytes.remove_prefix(written);
  }
  const timespec at_once{};
  if (error == EPIPE || error == EFBIG) sigtimedwait(&fatal, nullptr, &at_once);
  pthread_sigmask(SIG_SETMASK, &host_mask, nullptr);
  return error;
}

std::string read_all(int fd) {
  std::string text;
  std::array<char, 4096> block;
  ssize_t size = 0;
  while ((size = TEMP_FAILURE_RETRY(read(fd, block.data(), block.size()))) > 0)
    text.append(block.data(), size);
  return text;
}

std::string read_file(const std::string& path) {
  return read_all(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).get());
}

}  // namespace pagescope
