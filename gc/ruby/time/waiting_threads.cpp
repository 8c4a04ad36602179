#include "ruby/time/waiting_threads.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <mutex>
#include <unordered_map>

#include "recorder/guard.h"
#include "recorder/unwind/memory_window.h"

namespace pagescope::gc::ruby {
namespace {

enum ThreadEvent : uint32_t { kReady = 1U << 1, kResumed = 1U << 2, kExited = 1U << 4 };

// Ruby pins a thread for as long as it lives.
struct Registry {
  struct State {
    pid_t id = 0;
    bool wants_lock = false;
  };

  void place(Value thread, pid_t id) {
    states[thread] = {id, false};
    by_id[id] = thread;
  }

  std::mutex mutex;
  std::unordered_map<Value, State> states;
  std::unordered_map<pid_t, Value> by_id;
};
Registry* registry = nullptr;  // never destroyed; a forked child makes its own
thread_local pid_t own_id = 0;

void on_thread_event(uint32_t event, const Value* thread, void* /*unused*/) {
  guarded(
      [&] {
        const std::lock_guard lock(registry->mutex);
        if (event == kResumed) return registry->place(*thread, own_id ? own_id : own_id = gettid());
        const auto known = registry->states.find(*thread);
        if (known == registry->states.end()) return;
        known->second.wants_lock = true;
        if (event != kExited) return;
        registry->by_id.erase(known->second.id);
        registry->states.erase(known);
      },
      [](const char* /*the thread's waits will be unreadable*/) {});
}

// Before 3.3 Ruby reads only the caller's stack, which it finds through this thread-local variable.
void** own_context() {
  static thread_local void* const variable = dlsym(RTLD_DEFAULT, "ruby_current_ec");
  return static_cast<void**>(variable);
}

// glibc keeps this list in each thread's own record, a fixed distance from such variables.
uint64_t robust_list_of(pid_t id) {
  uint64_t list = 0;
  size_t size = 0;
  return syscall(SYS_get_robust_list, id, &list, &size) == 0 ? list : 0;
}

void* context_of(pid_t id) {
  if (!own_context()) return nullptr;
  CodeWindow memory;
  memory.reset(gettid());
  const uint64_t distance = reinterpret_cast<uint64_t>(own_context()) - robust_list_of(0);
  return memory.read<void*>(robust_list_of(id) + distance).value_or(nullptr);
}

}  // namespace

void follow_threads() {
  if (registry || !rb_profile_thread_frames) return;
  registry = new Registry;
  pthread_atfork(nullptr, nullptr, [] {
    new (registry) Registry;
    own_id = 0;
  });
  rb_internal_thread_add_event_hook(on_thread_event, kReady | kResumed | kExited, nullptr);
}

void note_thread(Value thread, pid_t id) {
  if (!registry) return;
  const std::lock_guard lock(registry->mutex);
  registry->place(thread, id);
}

int WaitingThread::read_frames(int limit, Value* frames, int* lines) const noexcept {
  if (thread) return rb_profile_thread_frames(thread, 0, limit, frames, lines);
  *own_context() = context;
  const int depth = rb_profile_frames(0, limit, frames, lines);
  *own_context() = nullptr;
  return depth;
}

std::optional<WaitingThread> find_waiting_thread(pid_t id) {
  if (!rb_profile_thread_frames) {
    void* context = context_of(id);
    return context ? std::optional(WaitingThread{0, std::nullopt, context}) : std::nullopt;
  }
  const std::lock_guard lock(registry->mutex);
  const auto thread = registry->by_id.find(id);
  const auto state = thread == registry->by_id.end() ? registry->states.end()
                                                     : registry->states.find(thread->second);
  // With M:N threads, it may have moved to another kernel thread since.
  if (state == registry->states.end() || state->second.id != id) return std::nullopt;
  return WaitingThread{state->first, state->second.wants_lock};
}

}  // namespace pagescope::gc::ruby
