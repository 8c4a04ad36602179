#include "recorder/session/output_path.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/path_pattern.h"
#include "format/manifest.h"

namespace pagescope::gc {
namespace {

std::string own_id() { return std::to_string(getpid()); }

std::string with_own_id(const std::string& path) {
  return with_id_before_extension(path, getpid());
}

}  // namespace

std::string expand_path(const std::string& pattern) {
  if (pattern.empty()) throw Error("the capture's path is empty; name a file such as heap.pgs");
  return std::filesystem::absolute(expand_pattern(pattern, getpid()));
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
