// Which variable grew, and which line filled it.
#pragma once

#include <functional>

#include "analysis/verdict/timeline.h"

namespace pagescope {

// Sets the holder and the site of each. `load` gives a snapshot by its index.
void blame_growth(std::vector<Growth>& growing, const std::function<Snapshot(size_t)>& load);

}  // namespace pagescope
