// Running a command with the profiler loaded into every runtime that it starts.
#pragma once

#include <string>
#include <vector>

#include "cli/child.h"

namespace pagescope::cli {

struct ProfiledRun {
  Ending ending;
  std::vector<std::string> captures;  // in the order that they were opened
};

// `pattern` is an absolute path, in which the recorder expands %p, %h and %%.
ProfiledRun run_profiled(Command command, const std::string& pattern);

// The pattern that stands for exactly this path.
std::string literal_pattern(const std::string& path);

}  // namespace pagescope::cli
