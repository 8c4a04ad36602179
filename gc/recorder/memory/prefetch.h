#pragma once

#include <cstdint>

namespace pagescope::gc {

// Use this in place of __builtin_prefetch. GCC takes a function that only prefetches to have no
// effect, and drops the calls to it. The empty assembly counts as an effect.
[[gnu::always_inline]] inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

[[gnu::always_inline]] inline void prefetch(uint64_t address) {
  prefetch(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
}

// For a word that another core may have written last.
[[gnu::always_inline]] inline void prefetch_for_writing(const uint64_t* word) {
  asm volatile("prefetchw %a0" : : "p"(word));
}

}  // namespace pagescope::gc
