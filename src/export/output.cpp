#include "export/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <utility>

#include "capture/errors.h"
#include "format/chunk.h"

namespace pagescope {
namespace {

mode_t mode_of_new_files() {
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

std::string beside(const std::string& path, const std::string& name) {
  return std::filesystem::path(path).replace_filename(name);
}

// The file that a link names is written, even if it does not exist yet, and the link stays.
std::string through_links(std::filesystem::path path) {
  while (is_symlink(path)) path = path.parent_path() / read_symlink(path);
  return path;
}

}  // namespace

Output::Output(const std::string& path, Readers readers) : name_(path) {
  if (is_standard_output(path)) {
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
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT) fail();
  target_ = through_links(path);
  // Until it has a name, the draft vanishes with the process, however that ends.
  int descriptor = open(beside(target_, ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
  if (descriptor < 0 && errno == EOPNOTSUPP) {  // as on NFS
    draft_ = beside(target_, ".pagescope-XXXXXX");
    descriptor = mkostemp(draft_.data(), O_CLOEXEC);
  }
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
  if (std::fflush(file_) != 0) fail();
  // A link cannot replace a file, so the draft gets a name of its own for an instant.
  if (!target_.empty() && draft_.empty()) {
    const std::string name =
        beside(target_, fmt::format(".pagescope-{:x}", std::random_device()()));
    const std::string nameless = fmt::format("/proc/self/fd/{}", fileno(file_));
    if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
    draft_ = name;
  }
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void Output::fail() const {
  throw Error(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
}

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code missing;
  if (output == "-" && std::filesystem::equivalent(input, "/dev/stdout", missing))
    throw Error("standard output is the capture being read; send it elsewhere");
  if (output != "-" && std::filesystem::equivalent(input, output, missing))
    throw Error(output + " is the capture being read; give -o another path");
}

void refuse_to_replace_a_capture(const std::string& output) {
  std::error_code missing;
  if (is_standard_output(output) || !std::filesystem::is_regular_file(output, missing)) return;
  std::string start(format::kMagic.size(), '\0');
  std::ifstream(output).read(start.data(), static_cast<std::streamsize>(start.size()));
  if (start == format::kMagic)
    throw Error(output + " is a capture, which would be lost; give -o another path");
}

}  // namespace pagescope
