/* A collector in plain C that sweeps a made-up heap through the hooks, on several threads.
 * Each thread has a type of its own, "Own0" and so on, and all have the type "Shared". */
#ifndef PAGESCOPE_TEST_SWEEP_DRIVER_H
#define PAGESCOPE_TEST_SWEEP_DRIVER_H

#include "page_profiler.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  DRIVER_THREADS = 4,
  DRIVER_ROUNDS = 200, /* per thread; each has a pool page, a region and a free page */
  DRIVER_TRIPLES = 600 /* per page: a live Own, a dead Shared, an empty slot */
};

/* Pool slots have 16 bytes. In a region, triple i has an old Own of 8 * (i + 1) bytes, a Shared of
 * 24 and a gap of 8. Returns what pagescope_end_snapshot does. */
int drive_sweep(pagescope_capture* capture, const char* trigger, int exact);

#ifdef __cplusplus
}
#endif

#endif
