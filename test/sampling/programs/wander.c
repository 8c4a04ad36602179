/* Makes page faults for as many seconds as it is told, each at the end of a new path of calls. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

static volatile char* page;
static volatile long sink;

static __attribute__((noinline)) void wander(unsigned long path) {
  if (path <= 1) {
    madvise((void*)page, 1, MADV_DONTNEED);
    *page = 1;
  } else if (path % 2) {
    wander(path / 2);
    sink += 1;
  } else {
    wander(path / 2);
    sink *= 3;
  }
}

int main(int argc, char** argv) {
  page = mmap(0, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const time_t end = time(0) + 1 + strtol(argv[argc - 1], 0, 10);
  for (unsigned long round = 1; time(0) < end; ++round) {
    wander(round * 0x9e3779b97f4a7c15 >> 34);
    for (int i = 0; i < 20000; ++i) sink += i;
  }
  return 0;
}
