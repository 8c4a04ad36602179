// Sentences that fit the screen.
#pragma once

#include <string>
#include <string_view>

#include "report/text/table.h"

namespace pagescope {

// Whole lines, broken at spaces; those after the first are indented by two. `text` may hold any
// bytes, and may start with spaces of its own.
std::string paragraph(std::string_view text, Ink ink, const TextStyle& style);

// A table under its title, or nothing if it has no rows.
std::string titled(const std::string& title, const std::vector<Column>& columns,
                   std::vector<Row> rows, const TextStyle& style);
// What goes under a table that `--top` has cut.
std::string cut_note(size_t shown, size_t all, const TextStyle& style);

}  // namespace pagescope
