// The part of a snapshot that is outside every collector's heap: malloc, and the mappings.
#pragma once

#include "format/native.h"
#include "recorder/output/snapshot_writer.h"
#include "recorder/sampling/site_chunks.h"
#include "recorder/tracing/owned_bytes.h"

namespace pagescope::gc {

// Call it in the pause, once the heaps have been walked. Owners are looked for if the snapshot has
// offers. `sites` may be null.
format::Native read_native_memory(SnapshotWriter& snapshot, SiteChunks* sites, OwnedBytes& owned);

}  // namespace pagescope::gc
