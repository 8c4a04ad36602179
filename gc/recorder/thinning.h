// Which chunks a capture keeps when it reaches its size cap.
#pragma once

#include <cstdint>
#include <vector>

#include "format/chunk.h"

namespace pagescope::gc {

struct StoredChunk {
  uint64_t offset = 0;
  format::ChunkHeader header;

  uint64_t size() const { return format::kChunkHeaderSize + header.stored_size; }
};

struct Thinned {
  std::vector<StoredChunk> kept;
  uint64_t dropped_snapshots = 0;
};

// Aims at half of `max_size`: one quarter for all that is newest, and one for older snapshots at
// even steps from the first. The newest snapshot, `precious` and those being written always stay.
Thinned thin(const std::vector<StoredChunk>& chunks, uint64_t max_size, uint32_t precious);

}  // namespace pagescope::gc
