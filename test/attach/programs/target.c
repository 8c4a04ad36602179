/* Arguments: idle, busy or sleep, then anything to plant memory. Says "ready", and goes on until
 * the file "stop" exists or, if idle, until its input ends. It says "wrong" if anything disturbed
 * it. */
#define _GNU_SOURCE
#include <alloca.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20, SMALL = 1000, SMALL_BLOCKS = 80000, THREADS = 8, STACK_MIB = 6 };

void* blocks[SMALL_BLOCKS];
void* large;
static pthread_barrier_t planted;

static void* fill_stack(void* unused) {
  memset(alloca((size_t)STACK_MIB * MIB), 1, (size_t)STACK_MIB * MIB);
  pthread_barrier_wait(&planted);
  for (;;) pause();
  return unused;
}

static void map(size_t bytes, int flags) {
  memset(mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0), 1, bytes);
}

/* 100 MiB in one block, and 38 MiB each in small blocks and in the holes between them. The kernel
 * joins the private mapping to its neighbours. */
static void plant(void) {
  pthread_barrier_init(&planted, NULL, THREADS + 1);
  large = memset(malloc((size_t)100 * MIB), 1, (size_t)100 * MIB);
  map((size_t)30 * MIB, MAP_PRIVATE);
  for (int i = 0; i < THREADS; ++i) {
    pthread_t thread = 0;
    pthread_create(&thread, NULL, fill_stack, NULL);
  }
  map((size_t)60 * MIB, MAP_SHARED);
  for (int i = 0; i < SMALL_BLOCKS; ++i) blocks[i] = memset(malloc(SMALL), 1, SMALL);
  for (int i = 0; i < SMALL_BLOCKS; i += 2) free(blocks[i]);
  pthread_barrier_wait(&planted);
}

static double work(void) {
  double sum = 0;
  errno = EDOM;
  for (int i = 1; i < 100000; ++i) {
    sum += 1.0 / i;
    if (i % 4 == 0) free(malloc(i % 5000));
  }
  return sum + errno;
}

static int sleeps_for_3_seconds(void) {
  const struct timespec wanted = {3, 0};
  struct timespec start;
  struct timespec end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  const int failed = nanosleep(&wanted, NULL);
  clock_gettime(CLOCK_MONOTONIC, &end);
  const long ms = (end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000;
  return !failed && ms >= 3000 && ms < 3900; /* an attach comes at least 1 s in */
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  if (argc > 2) plant();
  const double expected = work();
  puts("ready");
  fflush(stdout);
  if (strcmp(argv[1], "sleep") == 0 && !sleeps_for_3_seconds()) puts("wrong");
  if (strcmp(argv[1], "idle") == 0 && (getchar() != EOF || ferror(stdin))) puts("wrong");
  while (strcmp(argv[1], "busy") == 0 && access("stop", F_OK) != 0)
    if (work() != expected) puts("wrong");
  puts("done");
  return 3;
}
