// Sentences that fit the screen.
#pragma once

#include <string>
#include <string_view>

#include "report/text/table.h"

namespace pagescope {

// Whole lines, broken at spaces; those after the first are indented by two. `text` may hold any
// bytes, and may start with spaces of its own.
std::string paragraph(std::string_view text, Ink ink, const TextStyle& style);

}  // namespace pagescope
