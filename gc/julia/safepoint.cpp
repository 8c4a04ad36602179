#include "julia/safepoint.h"

#include <cstdlib>
#include <mutex>

#include "julia/collector.h"
#include "julia/deferred_interrupt.h"
#include "julia/patch/allocation_hook.h"
#include "julia/patch/detour.h"
#include "recorder/host/own_stack.h"
#include "recorder/session/session.h"

namespace pagescope::gc::julia {
namespace {

constexpr int kAutomaticCollection = 0;  // JL_GC_AUTO
constexpr int kAsyncHandle = 1;          // UV_ASYNC

const Runtime* runtime = nullptr;

std::mutex loop_mutex;
void* loop_handle = nullptr;
int (*wake_loop)(void* handle) = nullptr;

void serve_watcher() noexcept {
  if (!runtime->has_stack_to_spare()) return;  // the watcher asks again
  const DeferredInterrupt deferred(*runtime);
  const std::shared_ptr<Session> session = Session::current();
  if (session && session->watcher.is_due() && !is_taking_snapshot()) session->serve();
}

void on_idle(void* /*handle*/) {
  if (runtime->call.current_task() && runtime->thread.gc_state(runtime->current_thread()) == 0)
    serve_watcher();
}

// Nothing may collect inside the allocation hook. So we move the counter that Julia compares before
// each allocation, and move it back when that makes Julia call jl_gc_collect, which we hook.
struct Nudge {
  std::mutex mutex;  // never held across a safepoint
  int64_t* counter = nullptr;
  int64_t distance = 0;
} nudge;
std::atomic<bool> is_nudged = false;
std::atomic<uint64_t> undone_at_ns = 0;

void nudge_counter() noexcept {
  const std::lock_guard lock(nudge.mutex);
  if (nudge.counter) return;
  is_nudged = true;
  // Since 1.11 it collects when the heap reaches a target; before, when a thread's count reaches 0.
  nudge.counter = reinterpret_cast<int64_t*>(
      runtime->symbol.heap_target ? runtime->symbol.heap_target
                                  : runtime->thread.allocated.in(runtime->current_thread()));
  nudge.distance = __atomic_exchange_n(nudge.counter, 0, __ATOMIC_SEQ_CST);
}

bool undo_nudge() {
  if (!is_nudged) return false;
  bool was_nudged = false;
  on_own_stack([&] {
    const std::lock_guard lock(nudge.mutex);
    if (nudge.counter) __atomic_fetch_add(nudge.counter, nudge.distance, __ATOMIC_SEQ_CST);
    undone_at_ns = runtime->call.now();
    is_nudged = false;
    was_nudged = std::exchange(nudge.counter, nullptr);
  });
  return was_nudged;
}

// Other threads see the same target, and must not start a collection that only we asked for.
bool is_caused_by_undone_nudge() {
  constexpr uint64_t kSecond = 1'000'000'000;
  return runtime->symbol.heap_target && runtime->call.now() - undone_at_ns < kSecond &&
         load(runtime->symbol.heap_size) < load(runtime->symbol.heap_target);
}

// Before the collector rewrites the counter.
void before_collection(int /*kind*/) { undo_nudge(); }

void (*julia_collect)(int kind) = nullptr;
void collect(int kind) {
  if (kind != kAutomaticCollection) return julia_collect(kind);
  if (undo_nudge()) return serve_watcher();
  if (!is_caused_by_undone_nudge()) julia_collect(kind);
}

// The handle belongs to Julia's own libuv, which frees it when it closes the loop.
void* open_loop_handle() {
  size_t (*handle_size)(int) = nullptr;
  int (*init)(void* loop, void* handle, void (*)(void*)) = nullptr;
  void (*unref)(void* handle) = nullptr;
  void* (*event_loop)() = nullptr;
  void (*lock_loop)() = nullptr;
  void (*unlock_loop)() = nullptr;
  bind_export(handle_size, "uv_handle_size");
  bind_export(init, "uv_async_init");
  bind_export(unref, "uv_unref");
  bind_export(wake_loop, "uv_async_send");
  bind_export(event_loop, "jl_global_event_loop");
  bind_export(lock_loop, "jl_iolock_begin");
  bind_export(unlock_loop, "jl_iolock_end");
  void* handle = calloc(1, handle_size(kAsyncHandle));
  if (!handle) throw std::bad_alloc();
  lock_loop();
  const int error = init(event_loop(), handle, on_idle);
  if (!error) unref(handle);
  unlock_loop();
  if (error) throw system_failure("cannot join Julia's event loop", -error);
  return handle;
}

}  // namespace

void prepare_for_safepoints(const Runtime& julia) {
  static std::atomic<bool> has_begun = false;  // no lock: taking the loop's is a safepoint
  if (has_begun.exchange(true)) return;
  runtime = &julia;
  void (*set_pre_gc)(void (*)(int), int) = nullptr;
  bind_export(set_pre_gc, "jl_gc_set_cb_pre_gc");
  hook_allocations(julia);
  detour(exported("jl_gc_collect"), collect, julia_collect);
  set_pre_gc(before_collection, 1);
  void* handle = open_loop_handle();
  const std::lock_guard lock(loop_mutex);
  loop_handle = handle;
}

void request_safepoint() {
  const std::lock_guard lock(loop_mutex);
  if (!loop_handle) return;
  at_next_allocation(nudge_counter);
  wake_loop(loop_handle);
}

void refuse_safepoints() {
  const std::lock_guard lock(loop_mutex);
  loop_handle = nullptr;
}

}  // namespace pagescope::gc::julia
