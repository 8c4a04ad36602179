/* hazards NAME: does one thing that a profiler of malloc could break, and prints what it saw. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { kMiB = 1 << 20, kSlots = 512, kThreads = 6 };

void* kept[256];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Enough for the profiler to take an interest. */
static void grow(void) {
  for (size_t i = 0; i < 200; ++i) kept[i] = memset(malloc(100000), 1, 100000);
}

/* Blocks of every kind, some of them with a mapping each. Each is checked before it is freed. */
static void* churn(void* seed) {
  unsigned char* blocks[kSlots] = {0};
  unsigned random = (unsigned)(size_t)seed;
  for (int round = 0; round < 20000; ++round) {
    const size_t slot = (size_t)rand_r(&random) % kSlots;
    const size_t size = 1 + (size_t)rand_r(&random) % (round % 97 ? 600 : 400000);
    if (blocks[slot] && blocks[slot][0] != (unsigned char)slot) abort();
    unsigned char* block = round % 3 ? realloc(blocks[slot], size) : NULL;
    if (!block) {
      free(blocks[slot]);
      block = round % 2 ? calloc(1, size) : aligned_alloc(64, (size + 63) / 64 * 64);
    }
    blocks[slot] = memset(block, (int)slot, size);
  }
  for (size_t slot = 0; slot < kSlots; ++slot) free(blocks[slot]);
  return NULL;
}

static void threads_that_exit(void) {
  for (const double end = now() + 1; now() < end;) {
    pthread_t threads[kThreads];
    for (size_t i = 0; i < kThreads; ++i) pthread_create(&threads[i], NULL, churn, &kept[i]);
    for (size_t i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  }
}

static void forks(void) {
  int failures = 0;
  for (const double end = now() + 1; now() < end;) {
    pthread_t beside;
    pthread_create(&beside, NULL, churn, NULL);
    const pid_t child = fork();
    if (!child) _exit(churn(kept) ? 1 : 7);
    int status = 0;
    failures += wait(&status) != child || WEXITSTATUS(status) != 7;
    pthread_join(beside, NULL);
  }
  printf("%d failures, and then %d\n", failures, wait(NULL));
}

static void libraries(void) {
  for (const double end = now() + 1; now() < end;) {
    void* zlib = dlopen("libz.so.1", RTLD_LAZY);
    typedef int compress_function(void*, size_t*, const void*, size_t);
    size_t size = 100000;
    if (((compress_function*)dlsym(zlib, "compress"))(kept[0], &size, kept[1], 1000)) abort();
    dlclose(zlib);
  }
  printf("error: %s\n", dlerror() ? "one is left" : "none");
}

static volatile sig_atomic_t ticks, last_tick = -1;

static void on_tick(int signal) {
  (void)signal;
  /* NOLINTNEXTLINE(bugprone-signal-handler): real handlers do this */
  munmap(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096);
  if (++ticks == last_tick) _exit(5); /* very likely inside malloc, with its lock held */
}

static void signals(void) {
  signal(SIGALRM, on_tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  while (ticks < 2000) churn(NULL);
}

static void exit_in_handler(void) {
  last_tick = 1000;
  signals();
}

static void* wait_in_epoll(void* unused) {
  struct epoll_event event;
  printf("epoll: %d\n", epoll_wait(epoll_create1(0), &event, 1, 700));
  return unused;
}

/* The leak makes the profiler look at the registers of the waiting threads. */
static void waits(void) {
  for (size_t i = 0; i < 100; ++i) kept[i] = NULL;
  pthread_t other;
  pthread_create(&other, NULL, wait_in_epoll, NULL);
  const double start = now();
  const int polled = poll(NULL, 0, 400);
  const int slept = usleep(400000);
  pthread_join(other, NULL);
  printf("%d %d %d\n", polled, slept, now() - start >= 0.8);
}

static void descriptors(void) {
  int surprises = 0;
  const int first = open("/dev/null", O_RDONLY);
  for (const double end = now() + 1; now() < end;) {
    close(first);
    surprises += open("/dev/null", O_RDONLY) != first;
  }
  printf("%d, and %d surprises\n", first, surprises);
}

static void guarded_blocks(void) {
  for (size_t i = 200; i < 250; ++i) {
    kept[i] = memset(aligned_alloc(4096, 4096 * (i - 199)), 1, 4096);
    mprotect(kept[i], 4096, PROT_NONE);
  }
  usleep(500000);
}

static void own_break(void) {
  memset(sbrk(kMiB), 0xff, kMiB);
  grow();
  usleep(300000);
}

static void namespaces(void) {
  usleep(300000);
  const int error = unshare(CLONE_NEWUSER) ? errno : 0;
  printf("%s\n", strerror(error));
}

static void* outlive_main(void* unused) {
  usleep(200000);
  printf("the last thread\n");
  return unused;
}

static void main_ends_first(void) {
  usleep(300000);
  pthread_t other;
  pthread_create(&other, NULL, outlive_main, NULL);
  pthread_exit(NULL);
}

#define HAZARD(name) \
  { #name, name }

int main(int argc, char** argv) {
  const struct {
    const char* name;
    void (*run)(void);
  } hazards[] = {HAZARD(threads_that_exit), HAZARD(forks),     HAZARD(libraries),
                 HAZARD(signals),           HAZARD(waits),     HAZARD(exit_in_handler),
                 HAZARD(descriptors),       HAZARD(own_break), HAZARD(guarded_blocks),
                 HAZARD(main_ends_first),   HAZARD(namespaces)};
  grow();
  for (size_t i = 0; i < sizeof hazards / sizeof *hazards && argc > 1; ++i) {
    if (strcmp(argv[1], hazards[i].name) != 0) continue;
    hazards[i].run();
    return 0;
  }
  return 2;
}
