#include "runtimes/julia/page_profile_file.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <optional>

#include "base/error.h"
#include "runtimes/julia/page_profile_import.h"
#include "text/status_line.h"

namespace pagescope::page_profile {
namespace {

constexpr uint64_t kLeastBytesForProgress = uint64_t{16} << 20;

}  // namespace

FILE* open_as_capture(const std::string& path, FILE* profile, uint64_t size) {
  const auto check = [&](bool succeeded) {
    if (!succeeded) throw Error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  };
  const int descriptor = memfd_create("pagescope-import", MFD_CLOEXEC);
  check(descriptor >= 0);
  std::unique_ptr<FILE, int (*)(FILE*)> capture(fdopen(descriptor, "w+b"), std::fclose);
  check(capture != nullptr);

  std::optional<StatusLine> progress;
  if (size >= kLeastBytesForProgress && StatusLine::is_possible()) progress.emplace();
  uint64_t done = 0;
  const auto read = [&](char* buffer, size_t capacity) {
    const size_t count = std::fread(buffer, 1, capacity, profile);
    check(!std::ferror(profile));
    done = std::min(size, done + count);
    if (progress) progress->show(fmt::format("reading the page profile: {}%", done * 100 / size));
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
