// Ruby marks a container by putting all of its elements on a stack, which for one huge Array takes
// a sixth as much as the heap. So for such a heap we force no collection, and mark it ourselves.
#pragma once

#include "recorder/marking/address_set.h"

namespace pagescope::gc::ruby {

// Whether a collection's stack would outgrow the budget. No collection may be under way.
bool has_huge_container();

// Adds all that a collection would keep. Only on the thread's own stack, with a single Ractor, and
// under NoCollection.
void mark_reachable(AddressSet& marks);

}  // namespace pagescope::gc::ruby
