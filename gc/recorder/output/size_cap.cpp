#include "recorder/output/size_cap.h"

#include <map>
#include <set>

namespace pagescope::gc {

using format::ChunkKind;

namespace {

bool is_of_time(const StoredChunk& chunk) {
  return chunk.header.kind == ChunkKind::time_samples ||
         chunk.header.kind == ChunkKind::time_stacks;
}

// The offset from which on the chunks of time samples and their stacks take at most `bytes`.
uint64_t start_of_recent_time(const std::vector<StoredChunk>& chunks, uint64_t bytes) {
  uint64_t used = 0;
  for (auto chunk = chunks.rbegin(); chunk != chunks.rend(); ++chunk)
    if (is_of_time(*chunk) && (used += chunk->size()) > bytes) return chunk->offset + 1;
  return 0;
}

}  // namespace

KeptChunks choose_chunks_to_keep(const std::vector<StoredChunk>& chunks, const SizeCap& cap) {
  std::map<uint32_t, uint64_t> sizes;
  std::vector<uint32_t> committed;
  for (const StoredChunk& chunk : chunks) {
    sizes[chunk.header.snapshot] += chunk.size();
    if (chunk.header.kind == ChunkKind::commit) committed.push_back(chunk.header.snapshot);
  }

  const uint64_t quarter = cap.bytes / 4;
  uint64_t recent_from = UINT64_MAX;
  std::set<uint32_t> kept{cap.precious};
  uint64_t used = 0;
  for (auto chunk = chunks.rbegin(); chunk != chunks.rend(); ++chunk) {
    const uint32_t number = chunk->header.snapshot;
    if (is_of_time(*chunk) || (number && chunk->header.kind != ChunkKind::commit)) continue;
    used += number ? sizes[number] : chunk->size();
    if (used > quarter) break;
    kept.insert(number);
    recent_from = chunk->offset;
  }
  if (!committed.empty()) kept.insert(committed.back());

  std::vector<uint32_t> older;
  uint64_t older_bytes = 0;
  for (const uint32_t number : committed) {
    if (kept.count(number)) continue;
    older.push_back(number);
    older_bytes += sizes[number];
  }
  const uint64_t step = older_bytes / quarter + 1;
  std::set<uint32_t> dropped;
  used = 0;
  for (size_t i = 0; i < older.size(); ++i) {
    if (i % step == 0 && used + sizes[older[i]] <= quarter)
      used += sizes[older[i]];
    else
      dropped.insert(older[i]);
  }

  const uint64_t time_from = start_of_recent_time(chunks, quarter);
  KeptChunks result{{}, dropped.size()};
  dropped.insert(cap.abandoned.begin(), cap.abandoned.end());
  for (const StoredChunk& chunk : chunks) {
    const ChunkKind kind = chunk.header.kind;
    const bool stays = chunk.header.snapshot
                           ? !dropped.count(chunk.header.snapshot)
                           : kind == ChunkKind::process || kind == ChunkKind::stacks ||
                                 chunk.offset >= (is_of_time(chunk) ? time_from : recent_from);
    if (stays) result.chunks.push_back(chunk);
  }
  return result;
}

}  // namespace pagescope::gc
