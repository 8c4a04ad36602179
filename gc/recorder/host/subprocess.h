// pagescope's own programs, run from inside the profiled process.
#pragma once

#include <string>
#include <vector>

namespace pagescope::gc {

// A path relative to the folder of the library that holds this code.
std::string beside_library(const std::string& relative);

// Returns the tool's standard output. If it wrote to standard error and nothing else, throws that.
std::string run_subprocess(const std::vector<std::string>& command);

// Runs the `pagescope` command.
std::string run_pagescope(std::vector<std::string> arguments);
// Asks `pagescope-probe` about the library at `path`.
std::string run_probe(const std::string& path, std::vector<std::string> query);

}  // namespace pagescope::gc
