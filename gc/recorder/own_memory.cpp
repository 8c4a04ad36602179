// operator new for an adapter library alone. Large blocks are mapped directly: through malloc they
// would leave holes in the heap that is being measured, and would raise glibc's mmap threshold.
#include "recorder/own_memory.h"

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t kHeader = alignof(std::max_align_t);
constexpr size_t kMapFrom = 32U << 10;

std::atomic<uint64_t>& counter(size_t size) {
  return size < kMapFrom ? pagescope::gc::own_malloc_bytes : pagescope::gc::own_mapped_bytes;
}

}  // namespace

void* operator new(size_t wanted) {
  const size_t size = wanted + kHeader;
  void* block = size < kMapFrom ? malloc(size)
                                : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!block || block == MAP_FAILED) throw std::bad_alloc();
  counter(size).fetch_add(size, std::memory_order_relaxed);
  *static_cast<size_t*>(block) = size;
  return static_cast<char*>(block) + kHeader;
}

void operator delete(void* memory) noexcept {
  if (!memory) return;
  void* block = static_cast<char*>(memory) - kHeader;
  const size_t size = *static_cast<size_t*>(block);
  counter(size).fetch_sub(size, std::memory_order_relaxed);
  if (size < kMapFrom)
    free(block);
  else
    munmap(block, size);
}

void operator delete(void* memory, size_t) noexcept { operator delete(memory); }
