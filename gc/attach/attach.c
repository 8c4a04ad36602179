/* pagescope_attach runs on the program's main thread, which was stopped in the middle of its work.
 * So it only starts a thread, which loads the adapter. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "attach/request.h"

typedef void serve_function(const char* const* words, int count);

void refuse(const struct request* request, const char* reason) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s.error", request->words[SNAPSHOT]);
  const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return;
  dprintf(file, "%s", reason);
  close(file);
}

/* An adapter that is loaded already, from whichever folder, is found by its soname. */
static void ask_adapter(const struct request* request) {
  const char* runtime = request->words[RUNTIME];
  char name[PATH_MAX];
  snprintf(name, sizeof name, "libpagescope-%s.so", runtime);
  void* adapter = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
  snprintf(name, sizeof name, "%s/libpagescope-%s.so", request->words[LIBRARY_FOLDER], runtime);
  if (!adapter) adapter = dlopen(name, RTLD_NOW);
  if (!adapter) return refuse(request, dlerror());
  snprintf(name, sizeof name, "pagescope_%s_attach", runtime);
  serve_function* serve = (serve_function*)dlsym(adapter, name);
  if (!serve)
    return refuse(
        request,
        "it has an older pagescope loaded, which cannot be attached to; restart the program");
  serve(request->words + SNAPSHOT, request->count - SNAPSHOT);
}

static void* serve_request(void* data) {
  struct request* request = data;
  pthread_setname_np(pthread_self(), "pagescope");
  pthread_detach(pthread_self());
  if (strcmp(request->words[RUNTIME], "ruby") == 0) {
    ask_ruby(request);
  } else {
    ask_adapter(request);
    free(request);
  }
  return NULL;
}

/* `text` has the request's words, each ending in a NUL. The new thread inherits this one's mask, in
 * which `snap` has blocked every signal but faults. */
__attribute__((visibility("default"))) void pagescope_attach(const char* text, size_t size) {
  const int host_errno = errno;
  struct request* request = calloc(1, sizeof *request + size);
  if (request) {
    memcpy(request->text, text, size);
    for (size_t at = 0; at < size && request->count < MOST_WORDS; at += strlen(text + at) + 1)
      request->words[request->count++] = request->text + at;
    pthread_t thread = 0;
    if (pthread_create(&thread, NULL, serve_request, request) != 0) {
      refuse(request, "it cannot start another thread");
      free(request);
    }
  }
  errno = host_errno;
}
