#pragma once

#include "export/output.h"
#include "model/snapshot.h"

namespace pagescope {

// The file that Julia's own Profile.take_page_profile writes, down to its spacing, which some of
// its readers split on. Needs Detail::slots.
void export_julia_json(const Snapshot& snapshot, Output& output);

}  // namespace pagescope
