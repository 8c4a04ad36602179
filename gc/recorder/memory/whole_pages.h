#pragma once

#include <cstdint>

namespace pagescope::gc {

// Rounded up to the kernel's pages, as mmap rounds it.
constexpr uint64_t whole_pages(uint64_t size) { return size + -size % 4096; }

}  // namespace pagescope::gc
