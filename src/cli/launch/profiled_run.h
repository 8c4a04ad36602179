// Running a command with the profiler loaded into every runtime that it starts.
#pragma once

#include <string>
#include <vector>

#include "cli/launch/child.h"
#include "format/manifest.h"

namespace pagescope::cli {

// Its captures are those that are still there.
struct ProfiledRun : format::Manifest {
  Ending ending;
};

// `pattern` is an absolute path, in which the recorder expands %p, %h and %%.
ProfiledRun run_profiled(Command command, const std::string& pattern);

// The pattern that stands for exactly this path.
std::string literal_pattern(const std::string& path);

}  // namespace pagescope::cli
