/* Functions that compilers begin in different ways. Each returns its argument plus 1. */
#include <string.h>

static long counter = 1;
static _Thread_local long own = 1;
volatile long one = 1;
volatile double half = 0.5;

__attribute__((noinline)) static long add_one(long x) { return x + one; }
__attribute__((noinline)) static void touch(long* place) { *place += one - 1; }

/* As the function with which Julia starts a collection: it takes a lock at a fixed address. */
long with_lock(long x) {
  touch(&counter);
  x += counter;
  touch(&counter);
  return x;
}
long with_global(long x) { return x + one; }
long with_thread_local(long x) { return touch(&own), x + own; }
long with_early_exit(long x) { return x ? add_one(x) * one : 1; }
long with_tail_call(long x) { return add_one(x); }
long with_call(long x) { return add_one(x - 1) + 1; }
long with_floats(long x) { return (long)((double)x + half + half); }
long with_large_frame(long x) {
  long words[5000];
  memset(words, 0, sizeof words);
  touch(&words[x]);
  return x + 1 + words[x];
}
