#pragma once

#include <vector>

#include "analysis/blame/stacks.h"
#include "export/firefox_table.h"

namespace pagescope::firefox {

// The members of a thread that make its call tree: a sample for each stack, all at one time.
void write_call_tree(Writer& json, const std::vector<WeightedStack>& stacks, uint64_t time_us,
                     Strings& strings);

}  // namespace pagescope::firefox
