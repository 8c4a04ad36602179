/* A program with no runtime that we know gets the adapter for malloc alone. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "preload/adapter.h"

#define EXPORTED __attribute__((visibility("default")))

typedef void step_function(void);
static step_function *finish, *stop;

static int is_runtime(void) {
  const int found = dlsym(RTLD_NEXT, "jl_load_repl") || dlsym(RTLD_DEFAULT, "ruby_run_node") ||
                    dlsym(RTLD_NEXT, "JLI_Launch");
  dlerror(); /* or the program would be told of our failed search */
  return found;
}

/* Tells `pagescope run` that a runtime started. Then it never reports the launcher script's capture
 * in place of the runtime's, even if profiling the runtime fails. */
static void tell_run_of_runtime(void) {
  static const char entry[] = "runtime";
  const char* manifest = getenv("PAGESCOPE_MANIFEST");
  const int file = manifest ? open(manifest, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW) : -1;
  if (file < 0) return;
  struct rlimit most;
  if (getrlimit(RLIMIT_FSIZE, &most) == 0 && most.rlim_cur == RLIM_INFINITY) /* else: SIGXFSZ */
    syscall(SYS_write, file, entry, sizeof entry);
  close(file);
}

static void load_and_start(void) {
  char path[PATH_MAX];
  find_adapter("libpagescope-native.so", path);
  void* adapter = load_adapter(path, RTLD_NOW);
  if (adapter) {
    finish = (step_function*)dlsym(adapter, "pagescope_native_finish");
    stop = (step_function*)dlsym(adapter, "pagescope_native_stop");
    ((step_function*)dlsym(adapter, "pagescope_native_start"))();
  }
}

/* The commands that a profiled runtime starts are left alone, and so are our own. */
__attribute__((constructor)) static void start(void) {
  if (!getenv("PAGESCOPE_RUN_PID") || getenv("PAGESCOPE_FIRST_PID") ||
      strncmp(program_invocation_short_name, "pagescope", strlen("pagescope")) == 0)
    return;
  const int host_errno = errno;
  if (is_runtime())
    tell_run_of_runtime();
  else
    load_and_start();
  errno = host_errno;
}

EXPORTED void _exit(int status) {
  if (finish) finish();
  _Exit(status);
}

/* A program may end its first thread. It then ends with its last, which must not be one of ours. */
EXPORTED void pthread_exit(void* retval) {
  if (stop && gettid() == getpid()) stop();
  ((void (*)(void*))dlsym(RTLD_NEXT, "pthread_exit"))(retval);
  abort();
}

/* The kernel refuses the next two to a process with several threads. */
EXPORTED int unshare(int flags) {
  if (stop && (flags & (CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM))) stop();
  return (int)syscall(SYS_unshare, flags);
}

EXPORTED int setns(int fd, int nstype) {
  if (stop && nstype != CLONE_NEWNET && nstype != CLONE_NEWUTS) stop();
  return (int)syscall(SYS_setns, fd, nstype);
}

/* Each thread has capabilities of its own, and glibc aborts if only some may change their user. */
EXPORTED int capset(void* header, const void* data) {
  if (stop) stop();
  return (int)syscall(SYS_capset, header, data);
}
