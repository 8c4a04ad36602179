/* Keeps a block and a mapping, after asking in vain for each to grow. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { kSize = 40 << 20 };

void *block, *mapping;

int main(void) {
  const size_t too_much = SIZE_MAX / 4;
  block = malloc(kSize);
  memset(block, 1, kSize);
  mapping = mmap(NULL, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(mapping, 1, kSize);
  void* larger = realloc(block, too_much);
  if (larger) block = larger;
  return larger || mremap(mapping, kSize, too_much, MREMAP_MAYMOVE) != MAP_FAILED;
}
