#include "process/target_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cstring>

#include "base/error.h"
#include "base/proc.h"
#include "process/environment.h"

namespace pagescope {
namespace {

namespace fs = std::filesystem;

constexpr const char* kResults = "out";
constexpr const char* kSnapshot = "heap.pgs";
constexpr mode_t kForAll = 0755;

Descriptor open_folder(int parent, const fs::path& name) {
  return Descriptor(openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

// O_NONBLOCK, since it may turn out to be a pipe.
Descriptor open_owned(int folder, const std::string& name, uid_t owner) {
  Descriptor file(openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status {};
  const bool is_its =
      fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == owner;
  return is_its ? std::move(file) : Descriptor();
}

Descriptor make_folder(int parent, const std::string& name, mode_t mode) {
  Descriptor folder(mkdirat(parent, name.c_str(), mode) == 0 ? open_folder(parent, name)
                                                             : Descriptor());
  if (!folder || fchmod(folder.get(), mode) != 0) throw system_failure("cannot make " + name);
  return folder;
}

Error cannot_use_tmp(pid_t pid) {
  return Error{
      fmt::format("cannot write in the /tmp of process {}: {}; attaching needs that, so make it "
                  "writable or start the program with `pagescope run --at signal`",
                  pid, std::strerror(errno))};
}

Descriptor open_tmp_of(pid_t pid) {
  Descriptor tmp = open_folder(AT_FDCWD, through_root_of(pid, "/tmp"));
  if (!tmp) throw cannot_use_tmp(pid);
  return tmp;
}

}  // namespace

uid_t user_of(pid_t pid) {
  const std::vector<std::string> ids = status_fields(proc(pid), "Uid:");
  return ids.size() > 1 ? std::stoul(ids[1]) : geteuid();
}

Descriptor open_file_of(pid_t pid, const std::string& path) {
  const uid_t user = user_of(pid);
  std::error_code missing;
  if (user == geteuid() && fs::equivalent(through_root_of(pid, "/"), "/", missing))
    return Descriptor(open(through_root_of(pid, path).c_str(), O_RDONLY | O_CLOEXEC));
  Descriptor folder(open(through_root_of(pid, "/").c_str(), O_PATH | O_CLOEXEC));
  for (const fs::path& name : fs::path(path).lexically_normal().parent_path().relative_path())
    folder = open_folder(folder.get(), name);
  return open_owned(folder.get(), fs::path(path).filename(), user);
}

TargetFolder::TargetFolder(pid_t pid)
    : pid_(pid),
      tmp_(open_tmp_of(pid)),
      folder_(TemporaryFile::folder_in(path_of_descriptor(tmp_.get()))) {
  if (folder_) top_ = open_folder(AT_FDCWD, folder_.path());
  if (!top_) throw cannot_use_tmp(pid);
  results_ = make_folder(top_.get(), kResults, S_IRWXU);
  const uid_t user = user_of(pid);
  if (user != geteuid() &&
      (fchown(results_.get(), user, -1) != 0 || fchmod(top_.get(), kForAll) != 0))
    throw system_failure(fmt::format("cannot give process {} a folder to write in", pid));
}

void TargetFolder::copy(const std::string& name, int into) const {
  const fs::path source = library_folder() / name;
  const std::string own_name = source.filename();
  if (fs::is_directory(source)) {
    const Descriptor folder = make_folder(into, own_name, kForAll);
    for (const fs::path& entry : entries_of(source))
      copy(fs::path(name) / entry.filename(), folder.get());
    return;
  }
  const Descriptor file(
      openat(into, own_name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kForAll));
  const int error =
      file && fchmod(file.get(), kForAll) == 0 ? write_all(file.get(), read_file(source)) : errno;
  if (error)
    throw system_failure(fmt::format("cannot copy {} to the /tmp of process {}", name, pid_),
                         error);
}

std::string TargetFolder::lend(const std::vector<std::string>& names) {
  const fs::path ours = library_folder();
  for (const std::string& name : names)
    if (!fs::exists(ours / name))
      throw Error(fmt::format("{} is missing; run `make`, or install pagescope again",
                              (ours / name).string()));
  std::error_code missing;
  if (user_of(pid_) == geteuid() && fs::equivalent(ours, through_root_of(pid_, ours), missing))
    return ours;
  for (const std::string& name : names) copy(name, top_.get());
  has_lent_ = true;
  return "/tmp" / fs::path(folder_.path()).filename();
}

std::string TargetFolder::snapshot_path() const {
  return "/tmp" / fs::path(folder_.path()).filename() / kResults / kSnapshot;
}

bool TargetFolder::has_begun_sampling() const {
  struct stat file {};
  return fstatat(results_.get(), (std::string(kSnapshot) + ".begun").c_str(), &file,
                 AT_SYMLINK_NOFOLLOW) == 0;
}

std::optional<std::string> TargetFolder::find_snapshot() {
  // Only that user can write in the folder, and it may have ended by now.
  const auto open_result = [&](const std::string& name) {
    struct stat folder {};
    fstat(results_.get(), &folder);
    return open_owned(results_.get(), name, folder.st_uid);
  };
  if (const Descriptor file = open_result(std::string(kSnapshot) + ".error")) {
    constexpr size_t kLongestReason = 4096;
    std::string reason(kLongestReason, '\0');
    reason.resize(std::max<ssize_t>(0, read(file.get(), reason.data(), reason.size())));
    if (!reason.empty())
      throw Error(fmt::format("process {} took no snapshot: {}", pid_,
                              reason.substr(0, reason.find_last_not_of('\n') + 1)));
  }
  snapshot_ = open_result(kSnapshot);
  return snapshot_ ? std::optional(path_of_descriptor(snapshot_.get())) : std::nullopt;
}

void TargetFolder::keep_what_was_lent() {
  if (!has_lent_) return;
  unlinkat(results_.get(), kSnapshot, 0);
  folder_.keep();
}

}  // namespace pagescope
