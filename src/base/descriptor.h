// File descriptors, used in ways that cannot disturb the host.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace pagescope {

class Descriptor {
 public:
  explicit Descriptor(int fd = -1);
  Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    std::swap(identity_, other.identity_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  // A program that closes every descriptor may since have opened a file of its own as this number.
  bool is_intact() const { return fd_ >= 0 && identity_of(fd_) == identity_; }

 private:
  static std::pair<uint64_t, uint64_t> identity_of(int fd);

  int fd_ = -1;
  std::pair<uint64_t, uint64_t> identity_;
};

// Returns 0 or an errno. A closed pipe or a file size limit raises no signal.
int write_all(int fd, std::string_view bytes) noexcept;

std::string read_all(int fd);
// Empty if the file cannot be read.
std::string read_file(const std::string& path);

}  // namespace pagescope
