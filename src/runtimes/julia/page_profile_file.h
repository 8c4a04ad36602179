// Opens a file from Julia's Profile.take_page_profile as if it were a capture.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

namespace pagescope::page_profile {

// Reads `profile`, which has `size` bytes, showing progress if standard error is a terminal.
// Returns a file in memory, positioned at its end, for the caller to close. Throws Error.
FILE* open_as_capture(const std::string& path, FILE* profile, uint64_t size);

}  // namespace pagescope::page_profile
