// For readers that count a page's slots and do not care where each one lies.
#pragma once

#include <vector>

#include "format/pages.h"

namespace pagescope::format {

// As decode_slots, errors included, but the runs come in any order. Much quicker on packed pages.
void tally_slots(const EncodedPage& page, std::vector<Run>& runs);

}  // namespace pagescope::format
