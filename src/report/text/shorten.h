// Fitting names into columns. The first two take text that is already printable.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pagescope {

size_t display_width(std::string_view text);

// Folds the most deeply nested parameters first, as in `Dict{String, Vector{…}}`, then cuts out
// the middle.
std::string shorten(std::string_view name, size_t width);

// Any name, made printable and short enough for a sentence.
std::string brief(const std::string& name);

}  // namespace pagescope
