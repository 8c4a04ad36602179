// Which file a process writes, when several were given the same setting.
#pragma once

#include <memory>
#include <string>

#include "recorder/output/capture_writer.h"

namespace pagescope::gc {

// Absolute, with %p, %h and %% replaced.
std::string expand_path(const std::string& pattern);

// Opens the capture for `pattern`. If `shared`, other processes may have the same pattern, and all
// but the first add their id to the name.
std::shared_ptr<CaptureWriter> open_capture(const std::string& pattern, const RuntimeName& runtime,
                                            bool shared, bool is_forked);

// Whether a profiled process started this one. The first call leaves the mark for children to see.
bool has_profiled_ancestor();
bool is_mpi_rank();

}  // namespace pagescope::gc
