// The stacks that a capture stores once, for all its snapshots.
#pragma once

#include <vector>

#include "capture/chunk_file.h"
#include "format/attribution.h"

namespace pagescope {

// Copies the stacks that `sites` refer to into its first record. Throws format::Malformed.
void add_shared_stacks(std::vector<format::Sites>& sites, const ChunkFile& file,
                       const std::vector<Chunk>& stack_chunks);

}  // namespace pagescope
