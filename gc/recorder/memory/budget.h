// The profiler may raise peak RSS by 16 MiB plus 3%. This is how that is shared out:
//
//   code, thread stacks and the buffers of writing    7 MiB
//   detail: every table that grows with the heap      9 MiB plus 1.25%
//   one bitmap of the heap                            1.6%
//
// A table asks before it grows. If the answer is no, it writes out what it has, or drops detail and
// says so with SnapshotWriter::omit.
#pragma once

#include <atomic>
#include <cstdint>

namespace pagescope::gc::budget {

// All that the profiler has taken and not given back, and the most that it has been.
inline std::atomic<uint64_t> used = 0;
inline std::atomic<uint64_t> most_used = 0;
// Parts of `used`: bitmaps of the heap, and what the runtime took from malloc at our request.
inline std::atomic<uint64_t> in_bitmaps = 0;
inline std::atomic<uint64_t> borrowed = 0;
// Another part: what is free, and will be given back if anything needs the room.
inline std::atomic<uint64_t> spare = 0;

// None of these takes a lock.
void take(uint64_t bytes) noexcept;
inline void give_back(uint64_t bytes) noexcept { used -= bytes; }
// The budget follows the highest RSS that it is told of.
void note_rss(uint64_t rss) noexcept;
// The bytes that all the tables of detail may take together.
uint64_t for_detail() noexcept;
// How many threads may help with a snapshot. Each has buffers of its own.
uint64_t helpers() noexcept;
// Whether `bytes` is at most half of what is left for detail, so that no table can take it all.
bool allows(uint64_t bytes) noexcept;
// Whether the whole budget is used up. Then even work that cannot drop detail must stop.
bool is_spent() noexcept;

}  // namespace pagescope::gc::budget
