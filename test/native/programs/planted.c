/* planted THREADS [MiB LEAKED [trim]]: keeps, leaks and frees known blocks, and prints glibc's
 * totals. */
#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { kMiB = 1 << 20, kMostThreads = 64, kTableRows = 4000, kRowBytes = 3000 };

struct node {
  struct node* next;
  char text[56];
};

struct node* kept_lists[kMostThreads];
char** kept_table;
char* kept_by_its_middle;
void** kept_mapping;
static _Thread_local char* kept_for_thread;
static size_t threads, leaked_mib = 100;

static void* filled(size_t size) { return memset(malloc(size), 1, size); }

static struct node* make_list(size_t length) {
  struct node* list = NULL;
  while (length--) {
    struct node* node = filled(sizeof *node);
    node->next = list;
    list = node;
  }
  return list;
}

/* Lists, whose tails Valgrind calls indirectly lost, and blocks of many sizes. */
static void leak(size_t bytes) {
  for (size_t done = 0; done < bytes / 4; done += 100 * sizeof(struct node)) make_list(100);
  for (size_t done = 0, size = 0; done < bytes / 4 * 3; done += size) {
    size = 200 + done * 7919 % 30011;
    filled(size); /* the leak */
  }
}

static void* work(void* list) {
  *(struct node**)list = make_list(400000 / threads);
  leak(leaked_mib * kMiB / threads);
  /* Every other block is freed, so that each hole is pinned. */
  const size_t count = 2000 / threads;
  char* holes[2000];
  for (size_t i = 0; i < count; ++i) {
    holes[i] = filled(20000);
    struct node* pin = filled(sizeof *pin + 2000);
    pin->next = *(struct node**)list;
    *(struct node**)list = pin;
  }
  for (size_t i = 0; i < count; ++i) free(holes[i]);
  return NULL;
}

static size_t resident_bytes(void) {
  char line[100];
  FILE* file = fopen("/proc/self/statm", "r");
  const size_t pages = strtoul(strchr(fgets(line, sizeof line, file), ' '), NULL, 10);
  fclose(file);
  return pages * 4096;
}

int main(int argc, char** argv) {
  threads = strtoul(argv[1], NULL, 10);
  if (argc > 2) leaked_mib = strtoul(argv[2], NULL, 10);
  kept_table = filled(kTableRows * sizeof *kept_table);
  for (size_t row = 0; row < kTableRows; ++row) kept_table[row] = filled(kRowBytes);
  kept_by_its_middle = (char*)filled(5 * kMiB) + kMiB;
  kept_for_thread = filled(3 * kMiB);
  kept_mapping = mmap(NULL, 8 * kMiB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(kept_mapping, 0, 8 * kMiB);
  kept_mapping[0] = filled(2 * kMiB);

  pthread_t others[kMostThreads];
  for (size_t i = 1; i < threads; ++i) pthread_create(&others[i], NULL, work, &kept_lists[i]);
  work(&kept_lists[0]);
  for (size_t i = 1; i < threads; ++i) pthread_join(others[i], NULL);
  const struct mallinfo2 totals = mallinfo2();
  printf("used=%zu\nfree=%zu\n", totals.uordblks + totals.hblkhd, totals.fordblks);
  if (argc > 3) {
    const size_t before = resident_bytes();
    malloc_trim(0);
    printf("trimmed=%zu\n", before - resident_bytes());
  }
  return 0;
}
