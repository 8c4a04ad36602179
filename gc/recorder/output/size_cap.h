// Which chunks a capture keeps when it reaches its size cap.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "format/chunk.h"

namespace pagescope::gc {

struct StoredChunk {
  uint64_t offset = 0;
  format::ChunkHeader header;

  uint64_t size() const { return format::kChunkHeaderSize + header.stored_size; }
};

struct SizeCap {
  uint64_t bytes;
  uint32_t precious;                    // a snapshot that must stay
  const std::set<uint32_t>& abandoned;  // snapshots that will never be finished
};

struct KeptChunks {
  std::vector<StoredChunk> chunks;
  uint64_t dropped_snapshots = 0;
};

// Aims at half of the cap: one quarter for all that is newest, and one for older snapshots at even
// steps from the first. The stacks, the newest snapshot and those being written always stay.
// The newest samples of time get a third quarter.
KeptChunks choose_chunks_to_keep(const std::vector<StoredChunk>& chunks, const SizeCap& cap);

}  // namespace pagescope::gc
