// The second unit of the sample library. The assertions make the compiler vouch for the offsets
// that test_probe.py expects.
#include <stddef.h>

typedef struct {
  short count;
  void* next;
} pool_t;

struct sample_tag {
  char kind;
  unsigned low : 3;
  unsigned high : 11;
  volatile struct {
    long total;
    const pool_t spare;
  } heap;
  union {
    int as_int;
    double as_double;
  };
  pool_t pools[3][2];
  _Atomic int state;
  char tail[];
};
_Static_assert(offsetof(struct sample_tag, heap.spare.next) == 24, "");
_Static_assert(offsetof(struct sample_tag, as_double) == 32, "");
_Static_assert(offsetof(struct sample_tag, tail) == 140, "");

typedef struct _unused_alias_t {
  int value;
} unused_alias_t;

struct sample_tag exported_sample;
struct _unused_alias_t tagged;

static long local_table[4] = {0x1122334455667788};
static int ambiguous = 2;
long* table(void) { return local_table; }
int* second_ambiguous(void) { return &ambiguous; }
