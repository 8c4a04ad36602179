// How `pagescope run` learns what became of each process. PAGESCOPE_MANIFEST names a file of
// fields, each ended by a NUL. An entry is a capture's absolute path, or a word and the fields that
// follow.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "format/events.h"

namespace pagescope::format {

struct Manifest {
  struct Failed {
    std::string capture;
    Ending ending;
  };

  std::vector<std::string> captures;  // in the order in which they were opened
  std::vector<Failed> failures;
  std::vector<OtherProcess> left_out;
  bool has_runtime = false;  // one started, even if it wrote no capture
};

Manifest read_manifest(const std::string& path);

// These do nothing outside `pagescope run`.
bool is_in_manifest(const std::string& capture);
void tell_run_of_capture(const std::string& capture);
void tell_run_of_failure(const std::string& capture, const Ending& ending);
// `reason` is as in "it was precompiling".
void tell_run_left_out(const std::string& reason);

}  // namespace pagescope::format
