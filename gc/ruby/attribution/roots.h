// The places that a Ruby program can name: constants, class variables and globals.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ruby/heap/heap_walk.h"

namespace pagescope::gc::ruby {

// Calls visit(prefix, name, value) for each that holds an object, the application's own first.
// It runs none of the program's code, and makes one Array, however many there are.
using VisitRoot = std::function<void(std::string_view prefix, Id name, Value value)>;
void for_each_named_root(Marked& marked, const VisitRoot& visit);

// Of the main script; or 0.
Value top_level_binding();

}  // namespace pagescope::gc::ruby
