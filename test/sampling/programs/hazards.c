/* Each hazard prints what a sampler's signal could change. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile long sink;
static volatile sig_atomic_t signals;

/* It uses the CPU and makes page faults. */
static void busy(long microseconds) {
  struct timespec start;
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  do {
    char* pages = mmap(0, 1 << 16, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(pages, 1, 1 << 16);
    munmap(pages, 1 << 16);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  } while ((now.tv_sec - start.tv_sec) * 1000000 + (now.tv_nsec - start.tv_nsec) / 1000 <
           microseconds);
}

static void on_threads(void* (*work)(void*)) {
  pthread_t threads[3];
  for (int i = 0; i < 3; ++i) pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < 3; ++i) pthread_join(threads[i], 0);
}

/* SA_RESTART restarts neither call. Most of this thread's CPU time is spent entering them. */
static void* wait_often(void* unused) {
  static struct pollfd many[900];
  for (int i = 0; i < 900; ++i) many[i].fd = STDERR_FILENO;
  long interrupted = 0;
  for (int i = 0; i < 3000; ++i) {
    busy(0);
    interrupted += ppoll(many, 900, &(struct timespec){0, 1000}, 0) < 0 && errno == EINTR;
    interrupted += nanosleep(&(struct timespec){0, 1000}, 0) < 0;
  }
  printf("%ld interrupted\n", interrupted);
  return unused;
}

static void count_signal(int number) { signals += number > 0; }

static void takes_signals(void) {
  busy(200000);
  printf("default: %d\n", signal(SIGURG, count_signal) == SIG_DFL);
  busy(200000);
  raise(SIGURG);
  printf("%d signal\n", signals);
}

static void own_profiler(void) {
  signal(SIGPROF, count_signal);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, 0);
  busy(400000);
  printf("profiled: %d\n", signals > 20);
}

static void waits_for_any_signal(void) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, 0);
  busy(300000);
  printf("got %d\n", sigtimedwait(&all, 0, &(struct timespec){0, 50000000}));
}

static void* load_libraries(void* unused) {
  for (int i = 0; i < 500; ++i) dlclose(dlopen(i % 2 ? "libz.so.1" : "libresolv.so.2", RTLD_NOW));
  return unused;
}

static void forks(void) {
  int failures = 0;
  for (int i = 0; i < 100; ++i) {
    busy(2000);
    if (fork() == 0) {
      alarm(20);
      dlopen("libz.so.1", RTLD_NOW);
      execlp("true", "true", (char*)0);
      _exit(1);
    }
    int status = 0;
    failures += wait(&status) < 0 || status;
  }
  printf("%d failures\n", failures);
}

static sigjmp_buf landing;
static void on_overflow(int number) { siglongjmp(landing, number); }
static long recurse(long depth) { return depth < 0 ? 0 : recurse(depth + 1) + sink; }

static void overflows(void) {
  static char room[16 << 10];
  sigaltstack(&(stack_t){room, 0, sizeof room}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_overflow, .sa_flags = SA_ONSTACK}, 0);
  static int caught = 0;
  if (sigsetjmp(landing, 1)) ++caught;
  if (caught < 200) recurse(0);
  printf("%d overflows\n", caught);
}

static void* brief(void* unused) {
  busy(500);
  return unused;
}

int main(int argc, char** argv) {
  const char* hazard = argc > 1 ? argv[1] : "";
  busy(120000);
  if (!strcmp(hazard, "system_calls")) on_threads(wait_often);
  if (!strcmp(hazard, "takes_signals")) takes_signals();
  if (!strcmp(hazard, "own_profiler")) own_profiler();
  if (!strcmp(hazard, "waits_for_any_signal")) waits_for_any_signal();
  if (!strcmp(hazard, "libraries")) on_threads(load_libraries);
  if (!strcmp(hazard, "forks")) forks();
  if (!strcmp(hazard, "overflows")) overflows();
  for (int i = 0; i < 300 && !strcmp(hazard, "brief_threads"); ++i) on_threads(brief);
  return 0;
}
