// Our place in CRuby's collector: a tracepoint between marking and sweeping.
#pragma once

#include "recorder/recording.h"

namespace pagescope::gc::ruby {

// Runs a full collection for `recording`. With `forecast`, it also tries compacting a copy.
void collect_for(Recording& recording, bool forecast);

// Adds or removes the hooks on collections and allocations, as the current session needs.
void follow_session();

}  // namespace pagescope::gc::ruby
