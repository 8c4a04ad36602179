#include "sweep_driver.h"

#include <pthread.h>
#include <stdlib.h>

enum { PAGE_BYTES = 1 << 21 };

typedef struct sweeper {
  pthread_t thread;
  pagescope_snapshot* snapshot;
  uint64_t index;
} sweeper;

static void sweep_page(pagescope_serializer* serializer, pagescope_page page, pagescope_name own,
                       pagescope_name shared) {
  const uint32_t flags = page.kind == PAGESCOPE_PAGE_OLD ? PAGESCOPE_OLD : 0;
  pagescope_begin_page(serializer, page);
  for (uint64_t i = 0; i < DRIVER_TRIPLES; ++i) {
    pagescope_write_live(serializer, own, 8 * (i + 1), flags);
    pagescope_write_garbage(serializer, shared, 24);
    pagescope_write_empty(serializer, 1, 8);
  }
  pagescope_end_page(serializer);
}

static void* sweep(void* argument) {
  const sweeper* self = argument;
  const char name[] = {'O', 'w', 'n', (char)('0' + self->index)};
  const pagescope_name own = pagescope_intern(self->snapshot, name, sizeof name);
  const pagescope_name shared = pagescope_intern(self->snapshot, "Shared", 6);
  pagescope_serializer* serializer = pagescope_begin_thread(self->snapshot);
  for (uint64_t round = 0; round < DRIVER_ROUNDS; ++round) {
    const uint64_t length = PAGE_BYTES;
    const uint64_t base = (round * DRIVER_THREADS + self->index) * 3 * length;
    const pagescope_page pool = {base, length, PAGESCOPE_PAGE_POOL, 16, 8};
    const pagescope_page region = {base + length, length, PAGESCOPE_PAGE_OLD, 0, 0};
    const pagescope_page unused = {base + 2 * length, length, PAGESCOPE_PAGE_FREE, 0, 0};
    sweep_page(serializer, pool, own, shared);
    sweep_page(serializer, region, own, shared);
    pagescope_write_empty_page(serializer, unused);
  }
  pagescope_end_thread(serializer);
  return NULL;
}

int drive_sweep(pagescope_capture* capture, const char* trigger, int exact) {
  pagescope_snapshot* snapshot = pagescope_begin_snapshot(capture, trigger);
  sweeper sweepers[DRIVER_THREADS];
  for (int i = 0; i < DRIVER_THREADS; ++i) {
    sweepers[i].snapshot = snapshot;
    sweepers[i].index = i;
    if (pthread_create(&sweepers[i].thread, NULL, sweep, &sweepers[i])) abort();
  }
  for (int i = 0; i < DRIVER_THREADS; ++i) pthread_join(sweepers[i].thread, NULL);
  return pagescope_end_snapshot(snapshot, exact);
}
