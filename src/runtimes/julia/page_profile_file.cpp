#include "runtimes/julia/page_profile_file.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/error.h"
#include "runtimes/julia/page_profile_import.h"

namespace pagescope::page_profile {
namespace {

constexpr uint64_t kLeastBytesForProgress = uint64_t{16} << 20;

// One line on a terminal, wiped when the work ends.
class Progress {
 public:
  explicit Progress(uint64_t total)
      : total_(total), shown_(total >= kLeastBytesForProgress && isatty(STDERR_FILENO)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
  }

  void advance(uint64_t bytes) {
    done_ = std::min(total_, done_ + bytes);
    if (shown_)
      std::fprintf(stderr, "\rpagescope: reading the page profile: %d%%",
                   static_cast<int>(done_ * 100 / total_));
  }

 private:
  uint64_t total_;
  bool shown_;
  uint64_t done_ = 0;
};

}  // namespace

FILE* open_as_capture(const std::string& path, FILE* profile, uint64_t size) {
  const auto check = [&](bool succeeded) {
    if (!succeeded) throw Error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  };
  const int descriptor = memfd_create("pagescope-import", MFD_CLOEXEC);
  check(descriptor >= 0);
  std::unique_ptr<FILE, int (*)(FILE*)> capture(fdopen(descriptor, "w+b"), std::fclose);
  check(capture != nullptr);

  Progress progress(size);
  const auto read = [&](char* buffer, size_t capacity) {
    const size_t count = std::fread(buffer, 1, capacity, profile);
    check(!std::ferror(profile));
    progress.advance(count);
    return count;
  };
  const auto write = [&](std::string_view bytes) {
    check(std::fwrite(bytes.data(), 1, bytes.size(), capture.get()) == bytes.size());
  };
  try {
    convert(read, write);
  } catch (const Broken& cause) {
    throw Damaged(path + ' ' + cause.what());
  } catch (const Refused& cause) {
    throw Error(path + ' ' + cause.what());
  }
  check(std::fflush(capture.get()) == 0);
  return capture.release();
}

}  // namespace pagescope::page_profile
