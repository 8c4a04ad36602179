// pagescope's own programs, run from inside the profiled process.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pagescope::gc {

// A path relative to the folder of the library that holds this code.
std::string beside_library(const std::string& relative);

// Where the probe is, from that folder.
inline const char* probe_from_library = "pagescope-probe";

// Returns the tool's standard output. Throws its standard error if it failed, or wrote only there.
std::string run_subprocess(const std::vector<std::string>& command);

// Runs the `pagescope` command.
std::string run_pagescope(std::vector<std::string> arguments);
// Asks `pagescope-probe` about the library at `path`.
std::string run_probe(const std::string& path, std::vector<std::string> query);

// One line of the probe's answer to `at:` or `lines:`. Inlined calls come innermost first.
struct ProbedCall {
  uint64_t offset = 0;
  bool has_source = false;
  std::string function, file;
  uint32_t line = 0;
};
std::vector<ProbedCall> probe_calls(const std::string& path, std::vector<std::string> query);

}  // namespace pagescope::gc
