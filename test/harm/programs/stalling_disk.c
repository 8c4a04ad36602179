/* Preloaded, it blocks every write of the profiler's while the file STALL exists. It adds a byte to
 * that file for each write that it blocks. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_profiler(void* caller) {
  struct dl_find_object library;
  return _dl_find_object(caller, &library) == 0 &&
         strstr(library.dlfo_link_map->l_name, "/lib/pagescope/");
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t write(int fd, const void* bytes, size_t size) {
  const char* stall = getenv("STALL");
  if (stall && fd > STDERR_FILENO && is_profiler(__builtin_return_address(0))) {
    const int mark = open(stall, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (mark >= 0) {
      syscall(SYS_write, mark, "x", 1);
      close(mark);
    }
    while (access(stall, F_OK) == 0) usleep(10000);
  }
  return syscall(SYS_write, fd, bytes, size);
}
