// The forecast of what GC.compact would free, and of what blocks it.
#pragma once

#include "format/compaction.h"

namespace pagescope::gc::ruby {

// Right after a full collection, inside a NoCollection, with no second Ractor. Throws an Error
// that says why there is none.
format::Compaction forecast_compaction();

}  // namespace pagescope::gc::ruby
