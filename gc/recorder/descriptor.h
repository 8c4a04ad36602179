// File descriptors, used in ways that cannot disturb the host.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace pagescope::gc {

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

// Returns 0 or an errno. A closed pipe or a file size limit raises no signal.
int write_all(int fd, std::string_view bytes) noexcept;

std::string read_all(int fd);
// Empty if the file cannot be read.
std::string read_file(const std::string& path);

}  // namespace pagescope::gc
