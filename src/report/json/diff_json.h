// A diff for scripts.
#pragma once

#include <string>

#include "analysis/compare/diff.h"

namespace pagescope {

// `top` is the most rows that a list may have, or 0 for all.
std::string render_diff_json(const Footprint& before, const Footprint& after, size_t top);

}  // namespace pagescope
