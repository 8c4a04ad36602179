/* The hooks that a collector calls from its sweep phase. Any collector that calls them gets every
 * pagescope report.
 *
 *   capture    = pagescope_open(path, "myvm", "1.0");        once per process
 *   snapshot   = pagescope_begin_snapshot(capture, "gc");    once per collection
 *   serializer = pagescope_begin_thread(snapshot);           once per sweeping thread
 *     pagescope_begin_page, the writes in address order, pagescope_end_page
 *   pagescope_end_thread(serializer);
 *   pagescope_end_snapshot(snapshot, exact);
 *   pagescope_close(capture);
 *
 * A hook whose first argument is NULL does nothing, so "off" is a NULL capture and costs one
 * predictable branch. After a failure the recorder says why on standard error, once, and behaves
 * as if it were off. */
#ifndef PAGESCOPE_PAGE_PROFILER_H
#define PAGESCOPE_PAGE_PROFILER_H

/* NOLINTBEGIN(modernize-*): this header is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pagescope_capture pagescope_capture;
typedef struct pagescope_snapshot pagescope_snapshot;

/* An interned name, valid until its snapshot ends. 0 is the unknown type. */
typedef uint32_t pagescope_name;

/* If you do not know where malloc put a DATA page, give it an odd number as its address. */
typedef enum pagescope_page_kind {
  PAGESCOPE_PAGE_POOL = 0,  /* shared by objects that the collector leaves in place */
  PAGESCOPE_PAGE_LARGE = 1, /* one object in an allocation of its own */
  PAGESCOPE_PAGE_DATA = 2,  /* the data of an object that is counted on another page */
  PAGESCOPE_PAGE_EDEN = 3,  /* these three are regions whose survivors the collector moves */
  PAGESCOPE_PAGE_SURVIVOR = 4,
  PAGESCOPE_PAGE_OLD = 5,
  PAGESCOPE_PAGE_HUMONGOUS = 6, /* whole regions that one object keeps to itself */
  PAGESCOPE_PAGE_FREE = 7       /* kept by the collector, holding nothing */
} pagescope_page_kind;

enum { PAGESCOPE_SLOT_EMPTY = 0, PAGESCOPE_SLOT_LIVE = 1, PAGESCOPE_SLOT_GARBAGE = 2 };
enum { PAGESCOPE_OLD = 4, PAGESCOPE_IMMOVABLE = 8 }; /* flags of a live object */
enum { PAGESCOPE_NAME_SHIFT = 4 };

typedef struct pagescope_page {
  uint64_t address;
  uint64_t length;
  uint32_t kind;       /* a pagescope_page_kind */
  uint32_t slot_size;  /* 0 if each object carries its own size */
  uint32_t first_slot; /* bytes of page header before the first object */
} pagescope_page;

/* Neighbouring slots that are alike. */
typedef struct pagescope_run {
  uint32_t code; /* name << PAGESCOPE_NAME_SHIFT | flags | state */
  uint32_t count;
  uint64_t size; /* of each slot; 0 on a page with a slot size */
} pagescope_run;

/* Belongs to one thread. `runs` moves when it grows, so keep indices into it, never pointers. */
typedef struct pagescope_serializer {
  pagescope_page page;
  pagescope_run* runs;
  size_t used;
  size_t capacity;
} pagescope_serializer;

pagescope_capture* pagescope_open(const char* path, const char* runtime, const char* version);
void pagescope_close(pagescope_capture* capture);

pagescope_snapshot* pagescope_begin_snapshot(pagescope_capture* capture, const char* trigger);
/* Safe from any thread. It takes a lock, so look each type up once per snapshot. */
pagescope_name pagescope_intern(pagescope_snapshot* snapshot, const char* name, size_t length);
/* Waits until the snapshot is written, so call it after the world restarts if you can. `exact` says
 * that the collection marked everything. Returns 1 if the snapshot is in the file. */
int pagescope_end_snapshot(pagescope_snapshot* snapshot, int exact);

pagescope_serializer* pagescope_begin_thread(pagescope_snapshot* snapshot);
void pagescope_end_thread(pagescope_serializer* serializer);

/* A whole page with a slot size at once, from one pagescope_run code per slot. It is quicker than
 * the hooks below where neighbouring slots differ at random. */
void pagescope_write_slots(pagescope_serializer* serializer, pagescope_page page,
                           const uint32_t* codes, size_t count);

/* The slow halves of the inline hooks. Do not call them yourself: they do not accept NULL. */
void pagescope_grow_runs(pagescope_serializer* serializer);
void pagescope_encode_page(pagescope_serializer* serializer);

static inline void pagescope_begin_page(pagescope_serializer* serializer, pagescope_page page) {
  if (!serializer) return;
  serializer->page = page;
  serializer->used = 0;
}

/* Writes `count` alike slots at once. The hooks below are shorthands for it. */
static inline void pagescope_write_run(pagescope_serializer* serializer, uint32_t code,
                                       uint32_t count, uint64_t size) {
  if (!serializer || count == 0) return;
  if (serializer->page.slot_size) size = 0;
  if (serializer->used) {
    pagescope_run* last = &serializer->runs[serializer->used - 1];
    if (last->code == code && last->size == size && count <= UINT32_MAX - last->count) {
      last->count += count;
      return;
    }
  }
  if (serializer->used == serializer->capacity) pagescope_grow_runs(serializer);
  pagescope_run* next = &serializer->runs[serializer->used++];
  next->code = code;
  next->count = count;
  next->size = size;
}

/* `size` is ignored on a page with a slot size. */
static inline void pagescope_write_live(pagescope_serializer* serializer, pagescope_name type,
                                        uint64_t size, uint32_t flags) {
  pagescope_write_run(serializer, type << PAGESCOPE_NAME_SHIFT | flags | PAGESCOPE_SLOT_LIVE, 1,
                      size);
}

static inline void pagescope_write_garbage(pagescope_serializer* serializer, pagescope_name type,
                                           uint64_t size) {
  pagescope_write_run(serializer, type << PAGESCOPE_NAME_SHIFT | PAGESCOPE_SLOT_GARBAGE, 1, size);
}

/* `count` empty slots; on a page without a slot size, `count` gaps of `size` bytes each. */
static inline void pagescope_write_empty(pagescope_serializer* serializer, uint32_t count,
                                         uint64_t size) {
  pagescope_write_run(serializer, PAGESCOPE_SLOT_EMPTY, count, size);
}

/* Whatever follows the last write is empty. */
static inline void pagescope_end_page(pagescope_serializer* serializer) {
  if (serializer) pagescope_encode_page(serializer);
}

static inline void pagescope_write_empty_page(pagescope_serializer* serializer,
                                              pagescope_page page) {
  pagescope_begin_page(serializer, page);
  pagescope_end_page(serializer);
}

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
