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

// Keeps a quarter of the cap for the newest snapshots and records, a quarter for older snapshots at
// even steps from the first, and a quarter for the newest samples of time. The stacks of
// allocations, the newest snapshot and those being written always stay.
KeptChunks choose_chunks_to_keep(const std::vector<StoredChunk>& chunks, const SizeCap& cap);

}  // namespace pagescope::gc
