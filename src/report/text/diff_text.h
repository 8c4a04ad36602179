// A diff for people.
#pragma once

#include <string>

#include "analysis/compare/diff.h"
#include "report/text/style.h"

namespace pagescope {

// `top` is the most rows that a list may have, or 0 for all.
std::string render_diff_text(const Footprint& before, const Footprint& after, size_t top,
                             const TextStyle& style);

// Lines that name the snapshot, and warn if it is not exact.
std::string footprint_heading(const char* role, const Footprint& footprint, const TextStyle& style);

}  // namespace pagescope
