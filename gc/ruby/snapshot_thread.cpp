#include "ruby/snapshot_thread.h"

#include <unistd.h>

#include <atomic>
#include <mutex>

#include "ruby/layout/vm.h"

namespace pagescope::gc::ruby {
namespace {

struct Sleeper {
  const pid_t process = getpid();
  std::mutex mutex;
  Value thread = rb_thread_current();
};

// Never destroyed. A forked child makes a new one, since the old one's lock may be held.
std::atomic<Sleeper*> sleeper = nullptr;

}  // namespace

void become_snapshot_thread() {
  rb_gc_register_mark_object(rb_thread_current());  // so that it does not move
  sleeper = new Sleeper;
}

void wait_for_watcher() { rb_thread_sleep_deadly(); }

void leave_snapshot_thread() {
  Sleeper* self = sleeper;
  if (!self || self->process != getpid()) return;
  const std::lock_guard lock(self->mutex);
  self->thread = 0;
}

void wake_snapshot_thread() {
  Sleeper* self = sleeper;
  if (!self || self->process != getpid()) return;
  const std::lock_guard lock(self->mutex);
  // Ruby rouses the thread before it marks it as woken. Without the VM's lock the thread may look
  // in between, and go back to sleep. It does not the second time.
  for (int round = 0; round < 2 && self->thread; ++round) rb_thread_wakeup_alive(self->thread);
}

}  // namespace pagescope::gc::ruby
