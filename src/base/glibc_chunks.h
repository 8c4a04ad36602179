// How glibc's malloc lays out its memory on a 64-bit machine, as its malloc.c and arena.c describe.
#pragma once

#include <cstdint>

namespace pagescope::gc::glibc {

constexpr uint64_t kPage = 4096;
constexpr uint64_t kAlignment = 16;
constexpr uint64_t kLeastChunk = 32;

// Goes before each block. While the block before it is in use, `previous_size` is part of that.
struct ChunkHeader {
  static constexpr uint64_t kPreviousInUse = 1, kMapped = 2;

  uint64_t size() const { return size_and_flags & ~uint64_t{7}; }
  bool follows_hole() const { return !(size_and_flags & (kPreviousInUse | kMapped)); }

  uint64_t previous_size, size_and_flags;
};
constexpr uint64_t kHeaderBytes = sizeof(ChunkHeader);

// Every arena but the first is made of heaps that are aligned to this, and start with a HeapInfo.
constexpr uint64_t kHeapAlignment = 64U << 20;
struct HeapInfo {
  uint64_t arena, previous, size, accessible_size;
};

constexpr bool is_heap_info(const HeapInfo& heap) {
  return heap.arena >= kHeapAlignment && heap.arena % kHeapAlignment <= 128 &&
         heap.arena % kHeapAlignment != 0 && heap.size % kPage == 0 && heap.size != 0 &&
         heap.size <= heap.accessible_size && heap.accessible_size <= kHeapAlignment;
}

constexpr uint64_t aligned_up(uint64_t address, uint64_t alignment) {
  return (address + alignment - 1) & ~(alignment - 1);
}

// The length of the mapping that starts with this header, or 0 if it is not a mapped chunk's. After
// glibc 2.42 the size leaves out the header, and a bit before it stands for huge pages.
constexpr uint64_t mapped_length(ChunkHeader header) {
  const uint64_t size = header.size_and_flags - ChunkHeader::kMapped;
  if (header.previous_size > 1 || size < kPage - kHeaderBytes) return 0;
  if (size % kPage == 0) return header.previous_size ? 0 : size;
  return size % kPage == kPage - kHeaderBytes ? size + kHeaderBytes : 0;
}

}  // namespace pagescope::gc::glibc
