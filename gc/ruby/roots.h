// The places that a Ruby program can name: constants, class variables and globals.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ruby/heap_walk.h"

namespace pagescope::gc::ruby {

using Roots = std::vector<std::pair<std::string, Value>>;

Roots named_roots(const Marked& marked);

}  // namespace pagescope::gc::ruby
