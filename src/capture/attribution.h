// Joins a snapshot's holders, sites and not_resident chunks with its pages.
#pragma once

#include <vector>

#include "format/records.h"
#include "model/snapshot.h"

namespace pagescope {

// Each takes the chunks in file order, and does nothing if there are none. They throw Malformed.
// The pages are the authority: an entry counts only as far as its type lives on its page.
void attach_absent_bytes(Snapshot& snapshot, const std::vector<format::NotResident>& chunks);
void attach_holders(Snapshot& snapshot, std::vector<format::Holders> chunks);
void attach_sites(Snapshot& snapshot, const std::vector<format::Sites>& chunks);

}  // namespace pagescope
