/* Only Ruby's own threads may run Ruby code, so a postponed job loads the gem. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "attach/request.h"

typedef uintptr_t value;

enum { LOOK_US = 2000, LOOKS_UNTIL_WAKING = 100 };

static struct {
  int (*postpone)(unsigned flags, void (*job)(void*), void* data);
  value (*protect)(value (*work)(value), value argument, int* state);
  value (*string)(const char*);
  void (*load)(value path, int wrap);
  value (*constant)(const char* path);
  value (*intern)(const char*);
  value (*call)(value receiver, value method, int count, const value* arguments);
  value (*error)(void);
  void (*set_error)(value);
} ruby;

static _Atomic(struct request*) waiting;
/* The next job must not interrupt the thread that is loading the gem for this one. */
static atomic_int is_unanswered;

static int bind_ruby(void) {
  return (*(void**)&ruby.postpone = dlsym(RTLD_DEFAULT, "rb_postponed_job_register_one")) &&
         (*(void**)&ruby.protect = dlsym(RTLD_DEFAULT, "rb_protect")) &&
         (*(void**)&ruby.string = dlsym(RTLD_DEFAULT, "rb_utf8_str_new_cstr")) &&
         (*(void**)&ruby.load = dlsym(RTLD_DEFAULT, "rb_load")) &&
         (*(void**)&ruby.constant = dlsym(RTLD_DEFAULT, "rb_path2class")) &&
         (*(void**)&ruby.intern = dlsym(RTLD_DEFAULT, "rb_intern")) &&
         (*(void**)&ruby.call = dlsym(RTLD_DEFAULT, "rb_funcallv")) &&
         (*(void**)&ruby.error = dlsym(RTLD_DEFAULT, "rb_errinfo")) &&
         (*(void**)&ruby.set_error = dlsym(RTLD_DEFAULT, "rb_set_errinfo"));
}

static value serve(value data) {
  static int is_loaded = 0;
  const struct request* request = (const struct request*)data; /* NOLINT(performance-*) */
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/ruby/pagescope/attach.rb", request->words[LIBRARY_FOLDER]);
  if (!is_loaded) ruby.load(ruby.string(path), 0);
  is_loaded = 1;
  value arguments[MOST_WORDS];
  for (int i = SNAPSHOT; i < request->count; ++i) arguments[i] = ruby.string(request->words[i]);
  return ruby.call(ruby.constant("PageScope::Attach"), ruby.intern("serve"),
                   request->count - SNAPSHOT, arguments + SNAPSHOT);
}

static void job(void* unused) {
  (void)unused;
  struct request* request = atomic_exchange(&waiting, NULL);
  if (!request) return;
  const value hosts_error = ruby.error();
  int failed = 0;
  ruby.protect(serve, (value)request, &failed);
  if (failed) {
    refuse(request, "Ruby could not load the profiler; is it CRuby 3.1 to 4.0?");
    ruby.set_error(hosts_error);
  }
  free(request);
  is_unanswered = 0;
}

void ask_ruby(struct request* request) {
  static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&one_at_a_time);
  if (ruby.set_error || bind_ruby()) {
    is_unanswered = 1;
    waiting = request;
    ruby.postpone(0, job, NULL);
    /* SIGCHLD makes a sleeping Ruby run its postponed jobs and then sleep on. */
    for (int looks = 1; is_unanswered; ++looks) {
      usleep(LOOK_US);
      if (looks == LOOKS_UNTIL_WAKING && waiting) kill(getpid(), SIGCHLD);
    }
  } else {
    refuse(request, "this Ruby lacks a function that attaching needs; use CRuby 3.1 to 4.0");
    free(request);
  }
  pthread_mutex_unlock(&one_at_a_time);
}
