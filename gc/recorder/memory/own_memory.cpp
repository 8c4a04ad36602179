// operator new, for a library that loads into a host. Its version script keeps it from the host.
#include <new>

#include "recorder/memory/own_heap.h"

[[gnu::constructor]] static void announce() { pagescope::gc::is_new_own = true; }

void* operator new(size_t size) {
  void* memory = pagescope::gc::own_allocate(size);
  if (!memory) pagescope::gc::throw_out_of_memory();
  return memory;
}

void operator delete(void* memory) noexcept { pagescope::gc::own_free(memory); }

void operator delete(void* memory, size_t) noexcept { operator delete(memory); }
