#include "outside/arena_walk.h"

#include <array>
#include <cstring>

#include "base/glibc_chunks.h"

namespace pagescope::outside {
namespace {

using namespace gc::glibc;
using Clock = std::chrono::steady_clock;

// It reads only resident pages, so that none is brought in, and more at once among small chunks.
class Headers {
 public:
  Headers(const ProcessMemory& memory, const ResidentPages& pages, Clock::time_point limit)
      : memory_(memory), pages_(pages), limit_(limit) {}

  std::optional<ChunkHeader> at(uint64_t address) {
    if (address - start_ >= size_ && !load(address)) return std::nullopt;
    ChunkHeader header{};
    std::memcpy(&header, &window_[address - start_], sizeof header);
    return header;
  }

 private:
  bool load(uint64_t address) {
    const size_t wanted = address - start_ < size_ + kPage ? window_.size() : kPage;
    start_ = address - address % kPage;
    for (size_ = 0; size_ < wanted && pages_.has(start_ + size_);) size_ += kPage;
    if (Clock::now() > limit_ || !memory_.read(start_, window_.data(), size_)) size_ = 0;
    return size_;
  }

  const ProcessMemory& memory_;
  const ResidentPages& pages_;
  const Clock::time_point limit_;
  std::array<char, 32 * kPage> window_{};
  uint64_t start_ = 0, size_ = 0;
};

bool fits(const std::optional<ChunkHeader>& header, uint64_t room) {
  return header && header->size() >= kLeastChunk && header->size() <= room &&
         header->size() % kAlignment == 0 && !(header->size_and_flags & ChunkHeader::kMapped);
}

// The heap's record grew in glibc 2.35. An arena's first heap has the arena itself next.
uint64_t first_chunk_of(Headers& headers, uint64_t start, uint64_t end) {
  constexpr uint64_t kArenaBytes = 2200;  // of a struct malloc_state that has fast bins
  const uint64_t arena = headers.at(start).value_or(ChunkHeader{}).previous_size;
  const uint64_t after_info = start + arena % kHeapAlignment;
  const uint64_t first =
      aligned_up(after_info + (arena == after_info ? kArenaBytes : 0), kAlignment);
  return std::min(first, end);
}

}  // namespace

ArenaSplit walk_arena(const ProcessMemory& memory, const ResidentPages& pages, uint64_t start,
                      uint64_t end, bool has_info, Clock::time_point limit) {
  Headers headers(memory, pages, limit);
  ArenaSplit split;
  uint64_t chunk = has_info ? first_chunk_of(headers, start, end) : start;
  for (auto header = headers.at(chunk); fits(header, end - chunk);) {
    const uint64_t next = chunk + header->size();
    const bool is_last = end - next < 2 * kLeastChunk;  // the arena's top, or what was left of it
    if (!is_last && !(header = headers.at(next))) break;
    if (is_last || header->follows_hole()) split.free += pages.bytes_in(chunk, next);
    chunk = is_last ? end : next;
  }
  split.used = pages.bytes_in(start, chunk) - split.free;
  split.not_walked = pages.bytes_in(chunk, end);
  return split;
}

}  // namespace pagescope::outside
