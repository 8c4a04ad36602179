/* Spends CPU time, sleep and page faults in known shares, on as many threads as it is told to. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define APART __attribute__((noinline, noipa))

static int counts_faults, counts_wall;
static volatile double sink;

static double seconds(void) {
  struct timespec now;
  clock_gettime(counts_wall ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static APART void spend(double share) {
  if (counts_faults) {
    const size_t size = (size_t)(share * (100 << 20));
    char* memory = mmap(0, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, size, MADV_NOHUGEPAGE);
    memset(memory, 1, size);
    sink = memory[0];
    return;
  }
  for (const double end = seconds() + share; seconds() < end;)
    for (int i = 0; i < 20000; ++i) sink += i;
}

static APART void heavy(void) {
  spend(0.6);
  sink = 1;
}

static APART void light(void) {
  spend(0.2);
  sink = 2;
}

static APART void napping(void) {
  nanosleep(&(struct timespec){0, 400000000}, 0);
  sink = 3;
}

static void timed(void (*part)(void), const char* name) {
  const double start = seconds();
  part();
  printf("%s %f\n", name, seconds() - start);
}

static void* work(void* unused) {
  timed(heavy, "heavy");
  timed(napping, "napping");
  timed(light, "light");
  return unused;
}

int main(int argc, char** argv) {
  const int count = argc > 2 ? (int)strtol(argv[2], 0, 10) : 1;
  counts_faults = strcmp(argv[1], "faults") == 0;
  counts_wall = strcmp(argv[1], "wall") == 0;
  pthread_t threads[8];
  for (int i = 1; i < count; ++i) pthread_create(&threads[i], 0, work, 0);
  work(0);
  for (int i = 1; i < count; ++i) pthread_join(threads[i], 0);
  return 0;
}
