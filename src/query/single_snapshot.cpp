#include "query/single_snapshot.h"

#include <fmt/core.h>

#include "base/error.h"

namespace pagescope {

void write_single_snapshot(const Capture& capture, size_t index, Output& output) try {
  using format::ChunkKind;
  constexpr uint32_t kNumber = 1;
  const SnapshotEntry& entry = capture.snapshot(index);
  if (entry.damage) throw format::Malformed(*entry.damage);
  output.write(format::encode_file_header());
  output.write(format::encode_chunk(ChunkKind::process, 0, format::encode(capture.process())));
  std::vector kinds{ChunkKind::stacks};
  // A capture of one snapshot is kept whole, with the time that was sampled before it.
  if (capture.snapshot_count() == 1)
    kinds.insert(kinds.end(), {ChunkKind::time_stacks, ChunkKind::time_samples, ChunkKind::notice});
  for (const ChunkKind kind : kinds)
    for (const Chunk& chunk : capture.loose_chunks(kind))
      output.write(format::encode_chunk(kind, 0, capture.file().payload(chunk)));
  for (const Chunk& chunk : entry.chunks)
    output.write(format::encode_chunk(chunk.header.kind, kNumber, capture.file().payload(chunk)));
  output.write(format::encode_chunk(ChunkKind::commit, kNumber, format::encode(entry.commit)));
  output.write(format::encode_chunk(ChunkKind::end, 0, ""));
} catch (const format::Malformed& cause) {
  throw Damaged(
      fmt::format("snapshot {} of {} is damaged ({})", index, capture.path(), cause.what()));
}

}  // namespace pagescope
