#include "cli/launch/plain_programs.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "analysis/pages/ledger.h"
#include "base/descriptor.h"
#include "base/path_pattern.h"
#include "capture/capture.h"
#include "cli/capture_lock.h"
#include "process/environment.h"
#include "query/time_samples.h"
#include "runtimes/profile.h"

namespace pagescope::cli {
namespace {

namespace fs = std::filesystem;

// The least RSS for which a capture is kept. Beside a runtime, a smaller process could not be a
// verdict's cause. Beside other plain programs, a smaller one is probably just a shell.
constexpr Bytes kLeastBesideRuntime = Bytes{64} << 20;
constexpr Bytes kLeastBesideOthers = Bytes{16} << 20;

struct PlainCapture {
  std::string path;
  uint64_t pid;
  Bytes highest_rss;
  uint64_t running_samples = 0;  // of time; counted only if they could decide its rank

  // Small processes differ in size by chance, so among those the one that worked most comes first.
  auto rank() const {
    return std::tuple(highest_rss < kLeastBesideOthers ? 0 : highest_rss, running_samples,
                      highest_rss);
  }
};

std::optional<PlainCapture> open_if_plain(const std::string& path, bool has_rivals) try {
  const Capture capture(path);
  const RuntimeProfile* profile = profile_of(capture.process());
  if (!profile || !profile->is_fallback) return std::nullopt;
  PlainCapture plain{path, capture.process().pid, 0};
  for (const SnapshotEntry& snapshot : capture.snapshots())
    plain.highest_rss = std::max(plain.highest_rss, rss_of(snapshot.commit).value_or(0));
  if (has_rivals && plain.highest_rss < kLeastBesideOthers && has_time_samples(capture))
    for (const TimeSample& sample : load_time_profile(capture).samples)
      if (sample.activity == Activity::running) plain.running_samples += sample.count;
  return plain;
} catch (const Error&) {
  return std::nullopt;
}

// heap.4711.pgs becomes heap.pgs, unless another process is writing that.
void drop_id_from_name(PlainCapture& capture, format::Manifest& manifest) {
  const std::string id = '.' + std::to_string(capture.pid);
  const size_t at = capture.path.rfind(id);
  if (at == std::string::npos) return;
  const std::string wanted = std::string(capture.path).erase(at, id.size());
  std::error_code failure;
  if (is_being_written(wanted)) return;
  fs::rename(capture.path, fs::weakly_canonical(wanted, failure), failure);
  if (failure) return;
  for (format::Manifest::Failed& failed : manifest.failures)
    if (failed.capture == capture.path) failed.capture = wanted;
  capture.path = wanted;
}

bool is_static(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  Elf64_Ehdr header{};
  if (pread(file.get(), &header, sizeof header, 0) != sizeof header ||
      std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
    return false;
  for (size_t index = 0; index < header.e_phnum; ++index) {
    Elf64_Phdr part{};
    const auto offset = static_cast<off_t>(header.e_phoff + index * sizeof part);
    if (pread(file.get(), &part, sizeof part, offset) != sizeof part || part.p_type == PT_INTERP)
      return false;
  }
  return true;
}

}  // namespace

bool can_profile_plain_programs(const std::string& pattern) {
  std::error_code missing;
  return !fs::exists(pattern, missing) || fs::is_regular_file(pattern, missing);
}

void settle_plain_captures(format::Manifest& manifest, const std::string& pattern) {
  std::vector<PlainCapture> plain;
  const bool are_several = manifest.captures.size() > 1;
  for (const std::string& path : std::exchange(manifest.captures, {})) {
    if (auto capture = open_if_plain(path, are_several))
      plain.push_back(*std::move(capture));
    else
      manifest.captures.push_back(path);
  }
  std::stable_sort(plain.begin(), plain.end(),
                   [](const auto& a, const auto& b) { return a.rank() > b.rank(); });
  const bool has_runtime = manifest.has_runtime || !manifest.captures.empty();
  for (PlainCapture& capture : plain) {
    const bool is_main = !has_runtime && manifest.captures.empty();
    if (is_main && !has_process_id(pattern)) drop_id_from_name(capture, manifest);
    if (!is_main && capture.highest_rss < (has_runtime ? kLeastBesideRuntime : kLeastBesideOthers))
      unlink(capture.path.c_str());
    else if (has_runtime)
      manifest.left_out.push_back({capture.pid, "", std::nullopt,
                                   "it has no runtime; its own capture is " + capture.path,
                                   "a process"});
    else
      manifest.captures.push_back(capture.path);
  }
}

std::optional<std::string> why_cannot_preload(const std::string& program) {
  const std::string path = find_program(program).value_or("");
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) return std::nullopt;
  if (is_static(path)) return "it is linked statically; link it dynamically to profile it";
  if (((file.st_mode & S_ISUID) && file.st_uid != getuid()) ||
      ((file.st_mode & S_ISGID) && file.st_gid != getgid()))
    return "it is setuid or setgid; run it as its owner, or run a copy without that bit";
  return std::nullopt;
}

}  // namespace pagescope::cli
