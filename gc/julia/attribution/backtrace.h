// Taking a stack at an allocation, and turning its locations into source lines later.
#pragma once

#include <vector>

#include "julia/layout/runtime.h"
#include "recorder/sampling/site_chunks.h"

namespace pagescope::gc::julia {

// Follows frame pointers from `frame` up to the statement being evaluated at top level. Julia keeps
// them in its own code and in all that it compiles. Returns how many locations it wrote.
// `call` is where the function with that frame is, or 0. It takes no lock and allocates nothing.
size_t take_backtrace(const Runtime& julia, Address call, Address frame, FrameNames& names,
                      Locations& locations);

// The statement that is being evaluated at top level.
uint64_t top_level_location(const Runtime& julia, FrameNames& names);
// Whether a loaded file is a system image or a package image.
bool is_image(const std::string& path);

// Innermost first; none for C code. Any thread may ask, but not from inside a collection.
std::vector<FramesAt> frames_at(const Runtime& julia, const FrameNames& names,
                                const std::vector<uint64_t>& locations);

}  // namespace pagescope::gc::julia
