#include "recorder/session/output_path.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/settings.h"
#include "format/manifest.h"

namespace pagescope::gc {
namespace {

std::string own_id() { return std::to_string(getpid()); }

std::string with_own_id(std::filesystem::path path) {
  return path.replace_extension(own_id() + path.extension().string());
}

}  // namespace

std::string expand_path(const std::string& pattern) {
  if (pattern.empty()) throw Error("the capture's path is empty; name a file such as heap.pgs");
  std::string path;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char code = pattern[i] == '%' ? pattern[i + 1] : '\0';
    if (code == 'p')
      path += own_id();
    else if (code == 'h')
      path += host_name();
    else
      path += pattern[i];
    i += code == 'p' || code == 'h' || code == '%';
  }
  return std::filesystem::absolute(path);
}

std::string pattern_with_own_id(const std::string& pattern) {
  return has_process_id(pattern) ? pattern : with_own_id(pattern);
}

bool has_profiled_ancestor() {
  setenv("PAGESCOPE_FIRST_PID", own_id().c_str(), 0);
  const char* first = getenv("PAGESCOPE_FIRST_PID");
  return first && first != own_id();
}

bool is_mpi_rank() {
  return getenv("OMPI_COMM_WORLD_RANK") || getenv("PMI_RANK") || getenv("PMIX_RANK");
}

std::shared_ptr<CaptureWriter> open_capture(const std::string& pattern, const RuntimeName& runtime,
                                            bool shared, bool is_forked) {
  const auto open_at = [&](const std::string& path) {
    auto capture = std::make_shared<CaptureWriter>(path, runtime, Publish::as_written);
    if (shared) format::tell_run_of_capture(path);
    return capture;
  };
  const std::string path = expand_path(pattern);
  if (!shared || has_process_id(pattern)) return open_at(path);
  // A process that replaces itself, as `bundle exec` does, is still the first.
  const char* first = getenv("PAGESCOPE_FIRST_PID");
  const bool was_first = first && first == own_id();
  if (is_forked || has_profiled_ancestor() || is_mpi_rank() ||
      (!was_first && format::is_in_manifest(path)))
    return open_at(with_own_id(path));
  try {
    return open_at(path);
  } catch (const PathInUse&) {
    return open_at(with_own_id(path));
  }
}

}  // namespace pagescope::gc
