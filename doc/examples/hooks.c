/* Drives the hooks as a collector's sweep would. There is no collector here: the heap is real
 * memory, and a rule stands in for the mark bits. One object in 200 has survived. */
#include <page_profiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 16384, SLOT_BYTES = 64, SLOTS = PAGE_BYTES / SLOT_BYTES, PAGES = 6400 };

static int is_marked(size_t object) { return object % 200 == 0; }

static void sweep(pagescope_capture* capture, const char* heap) {
  pagescope_snapshot* snapshot = pagescope_begin_snapshot(capture, "gc");
  const pagescope_name order = pagescope_intern(snapshot, "Order", strlen("Order"));
  pagescope_serializer* serializer = pagescope_begin_thread(snapshot);
  for (size_t page = 0; page < PAGES; ++page) {
    pagescope_begin_page(serializer,
                         (pagescope_page){.address = (uintptr_t)&heap[page * PAGE_BYTES],
                                          .length = PAGE_BYTES,
                                          .kind = PAGESCOPE_PAGE_POOL,
                                          .slot_size = SLOT_BYTES});
    for (size_t slot = 0; slot < SLOTS; ++slot) {
      if (is_marked(page * SLOTS + slot))
        pagescope_write_live(serializer, order, SLOT_BYTES, 0);
      else
        pagescope_write_garbage(serializer, order, SLOT_BYTES);
    }
    pagescope_end_page(serializer);
  }
  pagescope_end_thread(serializer);
  pagescope_end_snapshot(snapshot, /*exact=*/1);
}

int main(int argc, char** argv) {
  const size_t bytes = (size_t)PAGES * PAGE_BYTES;
  char* heap = aligned_alloc(PAGE_BYTES, bytes);
  if (!heap) {
    perror("heap");
    return 1;
  }
  /* A page counts in the ledger only once it is resident. */
  for (size_t offset = 0; offset < bytes; offset += SLOT_BYTES) heap[offset] = 1;

  /* Without a path the capture is NULL, and every hook does nothing. */
  pagescope_capture* capture = pagescope_open(argc > 1 ? argv[1] : NULL, "myvm", "1.0");
  sweep(capture, heap);
  pagescope_close(capture);
  free(heap);
  return 0;
}
