/* What our code and the libraries in it call, and glibc 2.28 lacks. Only the packages link this.
 * Where a newer glibc does it better, and that is the one that is running, its function is used. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-*,clang-diagnostic-*): glibc's own names */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

char __libc_single_threaded = 0;

static struct mallinfo2 (*newer_mallinfo)(void);
static int (*newer_find_object)(void*, struct dl_find_object*);
static int (*newer_wait)(pthread_cond_t*, pthread_mutex_t*, clockid_t, const struct timespec*);

/* Looked up at load time, since dlsym takes a lock, and may call malloc. */
__attribute__((constructor(101))) static void find_newer(void) {
  *(void**)&newer_mallinfo = dlvsym(RTLD_DEFAULT, "mallinfo2", "GLIBC_2.33");
  *(void**)&newer_find_object = dlvsym(RTLD_DEFAULT, "_dl_find_object", "GLIBC_2.35");
  *(void**)&newer_wait = dlvsym(RTLD_DEFAULT, "pthread_cond_clockwait", "GLIBC_2.30");
  dlerror();
}

pid_t gettid(void) { return (pid_t)syscall(SYS_gettid); }
int tgkill(pid_t process, pid_t thread, int signal) {
  return (int)syscall(SYS_tgkill, process, thread, signal);
}

/* The kernel's struct is glibc's. */
int stat(const char* path, struct stat* status) { return (int)syscall(SYS_stat, path, status); }
int lstat(const char* path, struct stat* status) { return (int)syscall(SYS_lstat, path, status); }
int fstat(int file, struct stat* status) { return (int)syscall(SYS_fstat, file, status); }
int stat64(const char* path, struct stat64* status) { return (int)syscall(SYS_stat, path, status); }
int lstat64(const char* path, struct stat64* status) {
  return (int)syscall(SYS_lstat, path, status);
}
int fstat64(int file, struct stat64* status) { return (int)syscall(SYS_fstat, file, status); }

uint32_t arc4random(void) {
  uint32_t number = 0;
  TEMP_FAILURE_RETRY(getrandom(&number, sizeof number, 0));
  return number;
}

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const struct timespec* until) {
  if (newer_wait) return newer_wait(condition, mutex, clock, until);
  const long long second = 1000000000;
  struct timespec now;
  struct timespec wall;
  clock_gettime(clock, &now);
  clock_gettime(CLOCK_REALTIME, &wall);
  const long long end = (wall.tv_sec + until->tv_sec - now.tv_sec) * second + wall.tv_nsec +
                        until->tv_nsec - now.tv_nsec;
  return pthread_cond_timedwait(condition, mutex, &(struct timespec){end / second, end % second});
}

/* The last figure after `label` is that of all arenas together. */
static size_t total_in(const char* text, const char* label) {
  const char* last = NULL;
  for (const char* at = text; at && (at = strstr(at, label)); ++at) last = at;
  const char* size = last ? strstr(last, "size=\"") : NULL;
  return size ? strtoull(size + strlen("size=\""), NULL, 10) : 0;
}

static size_t widened(int low_bits, size_t roughly) {
  return roughly + (int32_t)((uint32_t)low_bits - (uint32_t)roughly);
}

/* mallinfo has only the low 32 bits of each figure, and malloc_info has them only roughly. We use
 * no other members than these two. */
struct mallinfo2 mallinfo2(void) {
  if (newer_mallinfo) return newer_mallinfo();
  const struct mallinfo exact = mallinfo();
  char* text = NULL;
  size_t length = 0;
  FILE* stream = open_memstream(&text, &length);
  if (stream) {
    malloc_info(0, stream);
    fclose(stream);
  }
  const size_t used = total_in(text, "<system type=\"current\"") -
                      total_in(text, "<total type=\"fast\"") -
                      total_in(text, "<total type=\"rest\"");
  const struct mallinfo2 wide = {
      .uordblks = widened(exact.uordblks, used),
      .hblkhd = widened(exact.hblkhd, total_in(text, "<total type=\"mmap\""))};
  free(text);
  return wide;
}

static int find_frames(struct dl_phdr_info* file, size_t size, void* data) {
  (void)size;
  struct dl_find_object* found = data;
  int has_address = 0;
  for (const ElfW(Phdr)* segment = file->dlpi_phdr; segment < file->dlpi_phdr + file->dlpi_phnum;
       ++segment) {
    const uintptr_t start = file->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_GNU_EH_FRAME)
      found->dlfo_eh_frame = (void*)start; /* NOLINT(performance-*) */
    has_address |=
        segment->p_type == PT_LOAD && (uintptr_t)found->dlfo_map_start - start < segment->p_memsz;
  }
  if (!has_address) found->dlfo_eh_frame = NULL;
  return has_address;
}

/* libgcc's unwinder reads only the table of frames. */
int _dl_find_object(void* address, struct dl_find_object* found) {
  if (newer_find_object) return newer_find_object(address, found);
  *found = (struct dl_find_object){.dlfo_map_start = address};
  return dl_iterate_phdr(find_frames, found) ? 0 : -1;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-*,clang-diagnostic-*) */
