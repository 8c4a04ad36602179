// Taking a stack at an allocation, and turning its locations into source lines later.
#pragma once

#include <array>
#include <vector>

#include "julia/runtime.h"
#include "recorder/site_table.h"

namespace pagescope::gc::julia {

using Locations = std::array<uint64_t, SiteTable::kMaxStackDepth>;

// Follows frame pointers from `frame` up to the statement being evaluated at top level. Julia keeps
// them in its own code and in all that it compiles. Returns how many locations it wrote.
size_t take_backtrace(const Runtime& julia, Address frame, Locations& locations);

// Innermost first; none for C code. Not inside a collection.
std::vector<SiteTable::Frames> frames_at(const Runtime& julia,
                                         const std::vector<uint64_t>& locations);

}  // namespace pagescope::gc::julia
