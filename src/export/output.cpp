#include "export/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>

#include "capture/errors.h"

namespace pagescope {
namespace {

mode_t mode_of_new_files() {
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

}  // namespace

Output::Output(const std::string& path, Readers readers) : name_(path) {
  if (path == "-" || path == "/dev/stdout") {
    name_ = "standard output";
    file_ = fdopen(dup(STDOUT_FILENO), "wb");
    if (!file_) fail();
    return;
  }
  struct stat existing {};
  const bool exists = stat(path.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    file_ = std::fopen(path.c_str(), "wbe");
    if (!file_) fail();
    return;
  }
  if (exists && access(path.c_str(), W_OK) != 0) fail();
  // Through a link, the file that it names is replaced, and the link stays.
  target_ = exists ? std::filesystem::canonical(path).string() : path;
  draft_ = std::filesystem::path(target_).replace_filename(".pagescope-XXXXXX");
  const int descriptor = mkostemp(draft_.data(), O_CLOEXEC);
  if (descriptor < 0) fail();
  if (readers == Readers::usual)
    fchmod(descriptor, exists ? existing.st_mode & ACCESSPERMS : mode_of_new_files());
  file_ = fdopen(descriptor, "wb");
  if (!file_) fail();
}

Output::~Output() {
  if (file_) std::fclose(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void Output::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void Output::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void Output::fail() const {
  throw Error(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
}

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code missing;
  if (output != "-" && std::filesystem::equivalent(input, output, missing))
    throw Error(output + " is the capture being read; give -o another path");
}

}  // namespace pagescope
