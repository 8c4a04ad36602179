// A diff, for people and for scripts. `top` is the most rows that a list may have, or 0 for all.
#pragma once

#include <string>

#include "analysis/diff.h"
#include "report/report.h"

namespace pagescope {

std::string render_diff_text(const Footprint& before, const Footprint& after, size_t top,
                             const TextStyle& style);
std::string render_diff_json(const Footprint& before, const Footprint& after, size_t top);

// Lines that name the snapshot, and warn if it is not exact.
std::string footprint_heading(const char* role, const Footprint& footprint, const TextStyle& style);

}  // namespace pagescope
