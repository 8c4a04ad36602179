#include "recorder/time/new_threads.h"

#include <pthread.h>

#include "recorder/host/import_patch.h"
#include "recorder/host/loaded_files.h"
#include "recorder/memory/own_heap.h"

namespace pagescope::gc {
namespace {

ThreadWatcher watching{};

struct Start {
  void* (*function)(void*);
  void* argument;
};

// It has nothing to clean up, so a thread that is cancelled unwinds through it freely.
void* start_after_waiting(void* data) {
  const Start start = *static_cast<Start*>(data);
  own_free(data);
  watching.wait();
  return start.function(start.argument);
}

int on_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                      void* argument) {
  const bool is_ours = own_library().contains(reinterpret_cast<uint64_t>(function));
  auto* start = static_cast<Start*>(!is_ours && watching.should_wait() ? own_allocate(sizeof(Start))
                                                                       : nullptr);
  if (start) *start = {function, argument};
  const int error = start ? real<on_pthread_create>(thread, attributes, start_after_waiting, start)
                          : real<on_pthread_create>(thread, attributes, function, argument);
  if (error && start) own_free(start);
  watching.wake();
  return error;
}

}  // namespace

void watch_new_threads(const ThreadWatcher& watcher) {
  if (watching.wake) return;
  watching = watcher;
  redirect_calls({hook<on_pthread_create>("pthread_create")});
}

}  // namespace pagescope::gc
