// The forecast of what GC.compact would do. All of it runs in a forked child.
#pragma once

#include <string>

namespace pagescope::gc::ruby {

// Counts the pages in use, and from then on notes what each compaction may not move.
void begin_forecast();
// After GC.compact. Returns an encoded format::Compaction.
std::string finish_forecast();

}  // namespace pagescope::gc::ruby
