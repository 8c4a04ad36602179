// The RSS and ledgers of several processes as one.
#pragma once

#include "format/records.h"

namespace pagescope {

// A figure that either lacks is left out. The trigger is empty if they differ.
void add_commit(format::Commit& sum, const format::Commit& more);

}  // namespace pagescope
