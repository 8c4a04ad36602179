// What a reader refuses before it spends memory on it. doc/format.md lists the same limits.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "capture/chunk_file.h"

namespace pagescope {

// Judges a file by the headers of its chunks, as they are found. Throws Error.
class FileLimits {
 public:
  explicit FileLimits(const ChunkFile& file) : file_(file) {}

  void add(const format::ChunkHeader& header);

 private:
  const ChunkFile& file_;
  uint64_t chunks_ = 0;
  uint64_t snapshots_ = 0;
  uint64_t raw_bytes_ = 0;
};

// These throw format::Malformed. The first two check the lists that run on from chunk to chunk, and
// the last those inside one record.
void check_snapshot_limits(const ChunkFile& file, const std::vector<Chunk>& chunks, uint64_t rss);
void check_stack_limits(const ChunkFile& file, const std::vector<Chunk>& chunks);
void check_record_limits(format::ChunkKind kind, std::string_view payload);

}  // namespace pagescope
