// A report has a row for each type of each holder and of each site, and the row repeats their
// names. Long names on many rows would make gigabytes of a small file.
#pragma once

#include "model/snapshot.h"

namespace pagescope {

// Throws format::Malformed if that text is over the limit in doc/format.md.
void check_repeated_text(const Snapshot& snapshot);

}  // namespace pagescope
