// Names that mean the same in two runs of a program.
#pragma once

#include <string>
#include <string_view>

namespace pagescope {

// Puts * for each address, and for each counter in a generated name: var"#3#4" gives var"#*#*".
std::string stable_name(std::string_view name);

}  // namespace pagescope
