// The profiler's own memory, inside an adapter library.
#pragma once

#include <atomic>
#include <cstdint>

namespace pagescope::gc {

// Bytes that operator new has handed out and not got back.
inline std::atomic<uint64_t> own_malloc_bytes = 0;
inline std::atomic<uint64_t> own_mapped_bytes = 0;

}  // namespace pagescope::gc
