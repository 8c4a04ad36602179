#include "julia/collector.h"

#include <algorithm>
#include <array>
#include <thread>

#include "julia/deferred_interrupt.h"
#include "julia/detour.h"
#include "julia/own_time.h"
#include "recorder/own_stack.h"
#include "recorder/session.h"
#include "recorder/stopwatch.h"

namespace pagescope::gc::julia {
namespace {

constexpr int kFullCollection = 1;  // JL_GC_FULL
constexpr int kMaxAttempts = 1000;

const Runtime* attached = nullptr;

// The hooks run on the thread that started the collection, so what that thread asked for needs no
// lock. It is owned here because a Julia exception unwinds our frames without running destructors.
thread_local std::shared_ptr<Recording> recording;

thread_local bool gave_up_waiting = false;

// Set during a collection that the program started.
struct OwnCollection {
  std::shared_ptr<Session> session;
  bool is_exact = false;
  std::optional<CollectorClock> clock;
};
thread_local OwnCollection watched;

bool is_recording() { return recording && !recording->is_done(); }

// SIGTERM runs the exit hooks on top of whatever it struck, which may be one of our hooks.
bool was_signalled_to_exit() { return load<int>(attached->symbol.exit_signal); }

void sweep() {
  guarded([] { read_heap(*attached, [] { drop_dead_samples(*attached); }); },
          [](const char* reason) {
            if (const auto session = Session::current()) session->fail(reason);
            guarded([] { sample_into(*attached, nullptr); }, say);
          });
  if (is_recording())
    guarded([] { recording->sweep(); }, [](const char* reason) { recording->fail(reason); });
}

void on_sweep(Address /*sentinel*/) {
  std::chrono::microseconds unwatched{};
  const Stopwatch stopwatch(watched.clock ? watched.clock->in_sweep : unwatched);
  on_own_stack(sweep);
}

// An object outside the heap is never marked, so when it is scheduled the collector calls the sweep
// function of its type: with the world stopped, the marks final and no page swept yet.
class Sentinel {
 public:
  explicit Sentinel(const Runtime& julia) {
    // A foreign type's layout is followed by its mark function and its sweep function.
    store(layout_.data(), julia.type.layout_size + sizeof(Address), &on_sweep);
    store(type_.data(), julia.type.layout.offset(), layout_.data());
    store(object_.data(), 0, type_.data());
  }
  Address object() const { return reinterpret_cast<Address>(object_.data()) + kHeaderSize; }

 private:
  template <class Pointer>
  static void store(char* base, size_t offset, Pointer pointer) {
    std::memcpy(base + offset, &pointer, sizeof(Address));
  }

  alignas(16) std::array<char, 256> type_{}, layout_{}, object_{};
};

void ride_if_wanted(int kind) {
  const std::shared_ptr<Session> session = Session::current();
  if (!session) return sample_into(*attached, nullptr);
  const bool is_exact = kind == kFullCollection || load<int>(attached->symbol.prev_sweep_full);
  watched = {session, is_exact, CollectorClock(*attached)};
  session->attempt([&] {
    if (const char* trigger = session->trigger_for_collection({is_exact}))
      recording = std::make_shared<Recording>(*attached, Request{session->request_for(trigger)});
    sample_into(*attached, session->sites());
  });
}

// The world is running again, so compressing and writing delay this thread alone.
void finish_watching() {
  OwnCollection collection = std::exchange(watched, {});
  const std::shared_ptr<Session>& session = collection.session;
  const std::shared_ptr<Recording> finished = std::move(recording);
  session->attempt([&] {
    session->note_collection(collection.clock->settle(), collection.is_exact,
                             std::max<int64_t>(attached->call.heap_bytes(), 0));
    if (!finished || !finished->is_done()) return;
    finished->write();
    session->note_snapshot(finished->request.trigger, finished->cost());
  });
}

template <class Work>
void outside_collector(Work work) {
  if (was_signalled_to_exit()) return;
  std::chrono::microseconds ours{};
  on_own_stack([&] {
    const Stopwatch stopwatch(ours);
    work();
  });
  hide_from_pacing(*attached, ours);
}

void before_collection(int kind) {
  outside_collector([&] {
    // Finalizers run before Julia says that a collection is over, and they may start the next.
    if (watched.session) finish_watching();
    if (!recording) guarded([&] { ride_if_wanted(kind); }, say);
    if (is_recording())
      guarded([] { recording->begin(); }, [](const char* reason) { recording->fail(reason); });
  });
}

void on_scan_roots(int kind) {
  static const Sentinel sentinel(*attached);
  if (was_signalled_to_exit()) return;
  if (is_recording()) recording->begin_pass(kind == kFullCollection);
  if (is_recording() || is_sampling())
    attached->call.schedule_sweep(attached->current_thread(), sentinel.object());
}

void after_collection(int /*kind*/) {
  if (watched.session) outside_collector(finish_watching);
}

bool other_threads_stop_within(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  const auto is_running = [](Address thread) {
    return thread && attached->thread.gc_state(thread) == 0;
  };
  reinterpret_cast<void (*)()>(attached->symbol.wake_libuv)();
  for (;;) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    const Words threads = attached->threads();
    if (std::none_of(threads.begin(), threads.end(), is_running)) return true;
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

// Julia would wait for ever on a thread in a loop that has no safepoint. We may not, so a
// collection of ours backs out, as it does when another thread has started one first.
int (*julia_start_gc)(Address task) = nullptr;
int start_gc(Address task) {
  if (!julia_start_gc(task)) return 0;
  if (!recording || recording->has_begun() || !recording->request.patience ||
      other_threads_stop_within(*recording->request.patience))
    return 1;
  reinterpret_cast<void (*)()>(attached->symbol.end_gc)();
  gave_up_waiting = true;
  return 0;
}

void hook_collector(const Runtime& julia) {
  void (*set_root_scanner)(void (*)(int), int) = nullptr;
  void (*set_post_gc)(void (*)(int), int) = nullptr;
  void (*set_pre_gc)(void (*)(int), int) = nullptr;
  bind_export(set_pre_gc, "jl_gc_set_cb_pre_gc");
  bind_export(set_root_scanner, "jl_gc_set_cb_root_scanner");
  bind_export(set_post_gc, "jl_gc_set_cb_post_gc");
  detour(reinterpret_cast<void*>(julia.symbol.start_gc), start_gc, julia_start_gc);
  attached = &julia;
  set_post_gc(after_collection, 1);
  set_root_scanner(on_scan_roots, 1);
  set_pre_gc(before_collection, 1);
}

}  // namespace

const Runtime& attach() {
  static std::atomic<bool> is_ready = false;
  if (is_ready) return *attached;
  static std::mutex mutex;
  static auto* const refusal = new std::string;
  // Whoever holds the lock may start a collection, which would wait for a thread that blocks here.
  void (*safepoint)() = nullptr;
  bind_export(safepoint, "jl_gc_safepoint");
  while (!mutex.try_lock()) safepoint();
  const std::lock_guard lock(mutex, std::adopt_lock);
  if (!attached && refusal->empty()) {
    guarded(
        [] {
          auto julia = std::make_unique<Runtime>();
          hook_collector(*julia);
          attached = julia.release();
        },
        [](const char* reason) { *refusal = reason; });
  }
  if (!attached) throw Failure(*refusal);
  is_ready = true;
  return *attached;
}

RuntimeName runtime_name() {
  return {"julia", reinterpret_cast<const char* (*)()>(exported("jl_ver_string"))()};
}

bool is_taking_snapshot() { return recording != nullptr; }

void take_snapshot(const Request& request) {
  const Runtime& julia = attach();
  const DeferredInterrupt deferred(julia);
  const auto mine = std::make_shared<Recording>(julia, request);
  const auto outer = std::exchange(recording, mine);  // we may be inside a finalizer
  const OwnCollection outer_collection = std::exchange(watched, {});
  gave_up_waiting = false;
  julia.call.enable_finalizers(julia.call.current_task(), 0);
  // Julia returns at once if another thread is collecting, and then our hooks did not run.
  for (int attempt = 0; attempt < kMaxAttempts && !mine->is_done(); ++attempt) {
    if (!julia.call.gc_is_enabled() || gave_up_waiting) break;
    julia.call.collect(kFullCollection);
    if (!mine->is_done()) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  recording = outer;
  watched = outer_collection;
  mine->release_finalizers();
  if (!mine->is_done() && gave_up_waiting)
    throw CannotCollect(
        "a thread is in a loop or a C call with no safepoint, so Julia cannot collect");
  if (!mine->is_done())
    throw CannotCollect(
        "the collector is disabled, so there is no snapshot; call GC.enable(true) first");
  mine->write();
}

}  // namespace pagescope::gc::julia
