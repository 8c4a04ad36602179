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
#include <utility>

#include "base/error.h"
#include "format/chunk.h"

namespace pagescope {
namespace {

mode_t mode_of_new_files() {
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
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
  const TemporaryFile& draft = draft_.emplace(TemporaryFile::draft_of(through_links(path)));
  if (!draft) fail();
  if (readers == Readers::usual)
    fchmod(draft.descriptor(), exists ? existing.st_mode & ACCESSPERMS : mode_of_new_files());
  file_ = fdopen(fcntl(draft.descriptor(), F_DUPFD_CLOEXEC, 0), "wb");
  if (!file_) fail();
}

Output::~Output() {
  if (file_) std::fclose(file_);
}

void Output::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void Output::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0 || (draft_ && !draft_->publish())) fail();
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
