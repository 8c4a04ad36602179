// Runs GC.compact in a bare copy of the process. The copy runs none of the program's code, has none
// of its descriptors, and ends without a signal.
#pragma once

#include <cstdint>
#include <functional>

#include "ruby/layout/vm.h"

namespace pagescope::gc::ruby {

// `compact` is the Method that GC.compact was before the program could change it.
void prepare_trial_compaction(Value compact);

// Right after a full collection, inside a NoCollection, with no second Ractor. Tells `on_pinned` of
// each object that could not move, perhaps twice. Returns how many pages still had an object.
uint64_t try_compacting(const std::function<void(Value object)>& on_pinned);

uint64_t pages_in_use();

}  // namespace pagescope::gc::ruby
