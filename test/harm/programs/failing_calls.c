/* Preloaded, it fails system calls that the profiler makes, as SEED chooses. The host's own calls
 * go through. Each failure adds a byte to the file FAULT_LOG. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

enum kind { mapping, writing, reading };

static enum kind failing;
static uint64_t first, count;
static atomic_uint_fast64_t calls;
static const char* log_path;

static uint64_t next_random(uint64_t* state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return *state >> 33;
}

__attribute__((constructor)) static void choose(void) {
  uint64_t state = strtoull(getenv("SEED"), NULL, 10);
  failing = (enum kind)(state % 5 / 2);
  next_random(&state);
  /* Early calls are the likeliest, since every run makes those. */
  const uint64_t range = (uint64_t)4 << next_random(&state) % 5;
  first = next_random(&state) % range;
  count = next_random(&state) % 2 ? 1 : UINT32_MAX;
  log_path = getenv("FAULT_LOG");
}

static int is_profilers(void* code) {
  struct dl_find_object library;
  return _dl_find_object(code, &library) == 0 &&
         strstr(library.dlfo_link_map->l_name, "/lib/pagescope/");
}

static _Unwind_Reason_Code count_frame(struct _Unwind_Context* context, void* data) {
  int* frames = data;
  const int is_ours = is_profilers((void*)_Unwind_GetIP(context)); /* NOLINT(performance-*) */
  *frames += is_ours;
  return *frames == 2 || (*frames && !is_ours) ? _URC_END_OF_STACK : _URC_NO_REASON;
}

/* While it samples, the profiler passes on the host's calls of mmap, from a single frame. */
static int is_passed_on(void) {
  int frames = 0;
  _Unwind_Backtrace(count_frame, &frames);
  return frames < 2;
}

static int fails(enum kind kind, void* caller) {
  if (kind != failing || !is_profilers(caller) || (kind == mapping && is_passed_on())) return 0;
  if (calls++ - first >= count) return 0;
  const long log = syscall(SYS_open, log_path, O_WRONLY | O_APPEND | O_CREAT, 0600);
  syscall(SYS_write, log, "x", 1);
  syscall(SYS_close, log);
  return 1;
}

/* NOLINTBEGIN(readability-inconsistent-*,performance-no-int-to-ptr) */
void* mmap(void* address, size_t size, int protection, int flags, int fd, off_t offset) {
  if (!fails(mapping, __builtin_return_address(0)))
    return (void*)syscall(SYS_mmap, address, size, protection, flags, fd, offset);
  errno = ENOMEM;
  return MAP_FAILED;
}

/* `pagescope run` sets room aside for its manifest. */
static int has_room(int fd) {
  struct stat file;
  struct stat manifest;
  return fstat(fd, &file) == 0 && stat(getenv("PAGESCOPE_MANIFEST"), &manifest) == 0 &&
         file.st_dev == manifest.st_dev && file.st_ino == manifest.st_ino;
}

/* A disk that fills up takes part of a write first. */
ssize_t write(int fd, const void* bytes, size_t size) {
  if (fd == STDERR_FILENO || has_room(fd) || !fails(writing, __builtin_return_address(0)))
    return syscall(SYS_write, fd, bytes, size);
  if (calls == first + 1 && count > 1 && size > 1) return syscall(SYS_write, fd, bytes, size / 2);
  errno = ENOSPC;
  return -1;
}

ssize_t pread(int fd, void* bytes, size_t size, off_t offset) {
  if (!fails(reading, __builtin_return_address(0)))
    return syscall(SYS_pread64, fd, bytes, size, offset);
  errno = EIO;
  return -1;
}
/* NOLINTEND(readability-inconsistent-*,performance-no-int-to-ptr) */
