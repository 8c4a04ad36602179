/* Has a malloc that is for one thread only, and prints its own status. */
#include <fcntl.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

static _Alignas(16) char heap[1 << 20];
static size_t used;

void* malloc(size_t size) {
  void* block = heap + used;
  used += (size + 15) / 16 * 16;
  return block;
}

void* calloc(size_t count, size_t size) { return malloc(count * size); }

void* realloc(void* block, size_t size) {
  void* moved = malloc(size);
  return block ? memmove(moved, block, size) : moved;
}

void free(void* block) { (void)block; }

int main(void) {
  char text[4096];
  const ssize_t size = read(open("/proc/self/status", O_RDONLY), text, sizeof text);
  return write(STDOUT_FILENO, text, (size_t)size) != size;
}
