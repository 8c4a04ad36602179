#include "malloc/glibc/arenas.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>

#include "base/glibc_chunks.h"
#include "base/load.h"
#include "recorder/ledger/own_address_space.h"

namespace pagescope::gc::glibc {
namespace {

// An arena starts with its lock and its flags, and then, unless this glibc has none, ten fast bins.
constexpr uint64_t kFlags = 4, kFastBins = 16;
constexpr uint64_t kTopWithFastBins = 96, kTopWithout = 8;
// These offsets count from the arena's pointer to its top chunk.
constexpr uint64_t kLastBin = 2032, kNext = 2064, kSystemBytes = 2088, kEnd = 2104;

constexpr uint32_t kNotContiguous = 2;
constexpr int kMostArenas = 100'000;
constexpr std::chrono::seconds kPatience{2};

enum LockState : int { kFree, kTaken, kContended };

bool could_be_in_heap(uint64_t arena) {
  return arena > kHeapAlignment && arena % kHeapAlignment >= sizeof(HeapInfo) &&
         arena % kHeapAlignment <= 128;
}

}  // namespace

// The last bin is never used, and an empty bin holds two pointers to 16 bytes before itself.
std::optional<Arena> Arena::find_main(const LoadedFile& libc) {
  for (const Range data : libc.writable) {
    for (uint64_t bin = aligned_up(data.start, 8) + kTopWithFastBins + kLastBin;
         bin - kLastBin + kEnd <= data.end; bin += 8) {
      if (load(bin) != bin - kHeaderBytes || load(bin + 8) != bin - kHeaderBytes) continue;
      for (const uint64_t top_offset : {kTopWithFastBins, kTopWithout})
        if (const Arena arena(bin - kLastBin - top_offset, top_offset);
            arena.leads_back_to_itself())
          return arena;
    }
  }
  return std::nullopt;
}

bool Arena::leads_back_to_itself() const {
  uint64_t next = load(after_top(kNext));
  if (!could_be_in_heap(next)) return next == address_;
  const OwnAddressSpace memory;
  for (int count = 0; count < kMostArenas && could_be_in_heap(next); ++count)
    next = memory.read<uint64_t>(next + top_offset_ + kNext).value_or(0);
  return next == address_;
}

Arena Arena::next() const { return {load(after_top(kNext)), top_offset_}; }

// The same steps as glibc's own lock takes.
bool Arena::lock() const {
  auto* state = reinterpret_cast<std::atomic<int>*>(address_);
  if (int expected = kFree; state->compare_exchange_strong(expected, kTaken)) return true;
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (state->exchange(kContended) != kFree) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    const timespec wait{0, 100'000'000};
    syscall(SYS_futex, state, FUTEX_WAIT_PRIVATE, kContended, &wait);
  }
  return true;
}

void Arena::unlock() const {
  auto* state = reinterpret_cast<std::atomic<int>*>(address_);
  if (state->exchange(kFree) == kContended) syscall(SYS_futex, state, FUTEX_WAKE_PRIVATE, 1);
}

uint64_t Arena::top() const { return load(after_top(0)); }

std::vector<uint64_t> Arena::fast_bins() const {
  std::vector<uint64_t> firsts;
  for (uint64_t bin = address_ + kFastBins; bin < after_top(0); bin += 8)
    if (const uint64_t first = load(bin)) firsts.push_back(first);
  return firsts;
}

std::vector<Range> Arena::heaps(bool is_main) const {
  uint64_t unseen = load(after_top(kSystemBytes));
  if (is_main) {
    if (load<uint32_t>(address_ + kFlags) & kNotContiguous) return {};
    const uint64_t end = top() + load<ChunkHeader>(top()).size();
    return {{aligned_up(end - unseen, kAlignment), end}};
  }
  const OwnAddressSpace memory;
  const uint64_t info_bytes = address_ % kHeapAlignment;
  std::vector<Range> heaps;
  for (uint64_t start = top() - top() % kHeapAlignment; start;) {
    const auto heap = memory.read<HeapInfo>(start);
    if (!heap || heap->arena != address_ || heap->size < kPage || heap->size > unseen) return {};
    const uint64_t first = heap->previous ? start + info_bytes : after_top(kEnd);
    heaps.push_back({aligned_up(first, kAlignment), start + heap->size});
    unseen -= heap->size;
    start = heap->previous;
  }
  return unseen ? std::vector<Range>() : heaps;
}

}  // namespace pagescope::gc::glibc
