// What the terminal can show.
#pragma once

#include <cstddef>

namespace pagescope {

struct TextStyle {
  size_t columns = 100;
  bool colour = false;
  bool one_screen = true;  // leave out the detailed tables, and the types that do not fit
};

}  // namespace pagescope
