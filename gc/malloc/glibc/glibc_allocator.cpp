#include "malloc/glibc/glibc_allocator.h"

#include <gnu/libc-version.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/glibc_chunks.h"
#include "base/load.h"
#include "recorder/ledger/own_address_space.h"
#include "recorder/memory/prefetch.h"

namespace pagescope::gc {
namespace {

using namespace glibc;

constexpr const char* kInconsistent =
    "its chunks do not add up to its own totals; either the heap is damaged, or the program calls "
    "sbrk itself";

// A free chunk keeps its links and sizes in its first bytes.
constexpr uint64_t kFreeChunkBytes = 48;

// So that an AddressSet has one bit for each 32 bytes.
uint64_t key_of(uint64_t chunk) { return chunk / 4; }

// From glibc 2.32 on, the links of fast bins and thread caches are mixed with their own addresses.
uint64_t link_at(uint64_t address) {
  static const bool is_mixed = strverscmp(gnu_get_libc_version(), "2.32") >= 0;
  return load(address) ^ (is_mixed ? address >> 12 : 0);
}

// 0 if the caches are switched off. A block goes to the cache unless that is full, which it can be
// just after a refill.
uint64_t learn_cache_key() {
  void* (*volatile allocate)(size_t) = malloc;  // or the compiler would drop both calls
  void (*volatile release)(void*) = free;
  for (int attempt = 0; attempt < 2; ++attempt) {
    auto* block = static_cast<volatile uint64_t*>(allocate(2 * sizeof(uint64_t)));
    if (!block) return 0;
    block[1] = 0;
    release(const_cast<uint64_t*>(block));
    if (const uint64_t key = block[1]) return key;
  }
  return 0;
}

// free() adds to a fast bin without the lock, but only at its front.
bool note_fast_bins(const Arena& arena, const std::vector<Range>& heaps, AddressSet& chunks) {
  for (uint64_t chunk : arena.fast_bins()) {
    while (chunk) {
      const auto is_here = [&](Range heap) {
        return heap.contains(chunk) && heap.end - chunk >= kLeastChunk;
      };
      if (chunk % kAlignment || std::none_of(heaps.begin(), heaps.end(), is_here) ||
          !chunks.insert(key_of(chunk)))
        return false;
      chunk = link_at(chunk + kHeaderBytes);
    }
  }
  return true;
}

Range whole_pages_of(Range free_chunk) {
  const uint64_t start = aligned_up(free_chunk.start + kFreeChunkBytes, kPage);
  return {start, std::max(start, free_chunk.end - free_chunk.end % kPage)};
}

}  // namespace

GlibcAllocator::GlibcAllocator(const LoadedFile& libc)
    : Allocator("glibc", kHeaderBytes),
      cache_key_(learn_cache_key()),
      main_(Arena::find_main(libc)) {}

// In the order in which fork() takes them.
const char* GlibcAllocator::lock() {
  if (!main_) return kUnknownLayout;
  Arena arena = *main_;
  do {
    locked_.reserve(locked_.size() + 1);
    if (!arena.lock()) return "another thread kept it locked for too long";
    locked_.push_back(arena);
    arena = arena.next();
  } while (!(arena == *main_));
  return nullptr;
}

void GlibcAllocator::unlock() noexcept {
  for (const Arena& arena : locked_) arena.unlock();
  locked_.clear();
}

BlockFacts GlibcAllocator::facts_of(uint64_t start) const {
  const auto header = load<ChunkHeader>(start - kHeaderBytes);
  return {header.size(), header.follows_hole() ? header.previous_size : 0};
}

bool GlibcAllocator::is_cached(uint64_t block) const {
  if (!cache_key_ || load(block + 8) != cache_key_) return false;
  const uint64_t next = link_at(block);  // a key can be left over from earlier
  return next % kAlignment == 0 && next >> 47 == 0;
}

// Whether a chunk is free is written in the next one. A heap without the top ends in a header of
// size 0, perhaps after one of size 16.
bool GlibcAllocator::walk_heap(Range heap, const Arena& arena, AddressSet* in_fast_bins,
                               BlockSink& sink) const {
  const uint64_t top = arena.top();
  for (uint64_t chunk = heap.start;;) {
    const BlockFacts facts = facts_of(chunk + kHeaderBytes);
    const Range range{chunk, chunk + facts.size};
    if (chunk == top) {
      // A trim shrinks only the first arena.
      sink.add_free(range, arena == *main_ ? whole_pages_of(range) : Range());
      return range.end == heap.end;
    }
    if (facts.size % kAlignment || facts.size > heap.end - chunk - kHeaderBytes) return false;
    if (facts.size < kLeastChunk) return !heap.contains(top) && heap.end - chunk <= kLeastChunk;
    prefetch(chunk + 1024);
    const auto next = load<ChunkHeader>(range.end);
    if (next.follows_hole()) {
      if (next.previous_size != facts.size) return false;
      sink.add_free(range, whole_pages_of(range));
    } else if (!next.size() || (in_fast_bins && in_fast_bins->contains(key_of(chunk))) ||
               (facts.size < kPage && is_cached(chunk + kHeaderBytes))) {
      sink.add_free(range, {});
    } else {
      sink.add_used(chunk + kHeaderBytes, facts);
    }
    chunk = range.end;
  }
}

const char* GlibcAllocator::walk(const MallocSurvey& survey, BlockSink& sink) {
  for (const Arena& arena : locked_) {
    const std::vector<Range> heaps = arena.heaps(arena == *main_);
    AddressSet in_fast_bins;
    const bool has_fast_chunks = !arena.fast_bins().empty();
    if (heaps.empty() || (has_fast_chunks && !note_fast_bins(arena, heaps, in_fast_bins)))
      return kInconsistent;
    for (const Range heap : heaps)
      if (!walk_heap(heap, arena, has_fast_chunks ? &in_fast_bins : nullptr, sink))
        return kInconsistent;
  }
  // No lock covers these, so one may have been freed since the survey.
  const OwnAddressSpace memory;
  for (const Range chunk : survey.mapped_chunks)
    if (const auto header = memory.read<ChunkHeader>(chunk.start);
        header && mapped_length(*header) == chunk.size())
      sink.add_used(chunk.start + kHeaderBytes, {chunk.size(), 0});
  return nullptr;
}

}  // namespace pagescope::gc
