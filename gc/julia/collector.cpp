#include "julia/collector.h"

#include <algorithm>
#include <array>
#include <thread>

#include "julia/attribution/sites.h"
#include "julia/deferred_interrupt.h"
#include "julia/heap/julia_heap.h"
#include "julia/heap/memory_ledger.h"
#include "julia/pacing.h"
#include "julia/patch/detour.h"
#include "malloc/survey.h"
#include "recorder/host/own_stack.h"
#include "recorder/host/stopwatch.h"
#include "recorder/session/session.h"

namespace pagescope::gc::julia {
namespace {

constexpr int kFullCollection = 1;  // JL_GC_FULL
constexpr int kMaxAttempts = 1000;

const Runtime* attached = nullptr;

// A snapshot that is being taken in a collection.
struct Taking {
  std::shared_ptr<Recording> recording;
  Spelling spelling = Spelling::usual;
  JuliaHeap* heap = nullptr;
  bool is_exact = false, is_last_pass = false, gave_up_waiting = false;
  uint64_t interval = 0;  // as this pass began
  CountsByType finalized{};
};
// The hooks run on the thread that started the collection, so what that thread asked for needs no
// lock. It is owned here because a Julia exception unwinds our frames without running destructors.
thread_local Taking taking;

// Set during a collection that the program started.
struct OwnCollection {
  std::shared_ptr<Session> session;
  bool is_exact = false;
  std::optional<CollectorClock> clock;
};
thread_local OwnCollection watched;

bool is_recording() { return taking.recording && taking.recording->needs_marks(); }

// SIGTERM runs the exit hooks on top of whatever it struck, which may be one of our hooks.
bool was_signalled_to_exit() { return load<int>(attached->symbol.exit_signal); }

void sweep() {
  guarded([] { follow_samples(*attached); },
          [](const char* reason) {
            if (const auto session = Session::current()) session->fail(reason);
            guarded([] { sample_into(*attached, nullptr); }, say);
          });
  if (!is_recording()) return;
  if (!watched.session) limit_interval(*attached, taking.interval);  // we forced it
  Recording& recording = *taking.recording;
  if (!taking.is_last_pass)
    return recording.attempt([] { taking.heap->walk_first_of_two_passes(); });
  recording.on_marked(taking.is_exact);
  recording.attempt([] {
    read_heap(*attached, [] { taking.finalized = count_awaiting_finalizers(*attached); });
  });
  recording.on_traceable();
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

// Stays false in a build whose compiler inlined jl_safepoint_start_gc, which bypasses our hook.
std::atomic<bool> start_hook_has_fired = false;

void watch_collection(int kind) {
  const std::shared_ptr<Session> session = Session::current();
  if (!session) return sample_into(*attached, nullptr);
  if (!start_hook_has_fired)
    return session->fail(
        "this Julia build starts its collections without passing our hook; use a build that the "
        "README lists");
  const bool is_exact = kind == kFullCollection || load<int>(attached->symbol.prev_sweep_full);
  watched = {session, is_exact, CollectorClock(*attached)};
  session->attempt([&] {
    if (const auto trigger = session->trigger_for({is_exact}))
      taking = {session->begin_recording(*trigger)};
    sample_into(*attached, session->sites());
  });
}

// The world is running again.
void finish_watching() {
  OwnCollection collection = std::exchange(watched, {});
  const std::shared_ptr<Session>& session = collection.session;
  const std::shared_ptr<Recording> finished = std::exchange(taking, {}).recording;
  session->attempt([&] {
    session->note_collection(collection.clock->settle(), collection.is_exact,
                             std::max<int64_t>(attached->call.heap_bytes(), 0));
    if (finished && !finished->needs_marks()) session->deliver(*finished);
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
    if (!taking.recording) guarded([&] { watch_collection(kind); }, say);
    if (!is_recording() || taking.recording->has_stopped()) return;
    taking.heap = taking.recording->add_heap<JuliaHeap>(*attached, taking.spelling);
    taking.recording->on_stop();
  });
}

void on_scan_roots(int kind) {
  static const Sentinel sentinel(*attached);
  if (was_signalled_to_exit()) return;
  // Marking starts from nothing only after a full sweep. Otherwise a full collection takes two
  // passes.
  taking.is_exact = load<int>(attached->symbol.prev_sweep_full);
  taking.is_last_pass = taking.is_exact || kind != kFullCollection;
  taking.interval = interval_of(*attached);
  if (is_recording() || is_sampling())
    attached->call.schedule_sweep(attached->current_thread(), sentinel.object());
}

void after_collection(int /*kind*/) {
  if (watched.session) outside_collector(finish_watching);
}

// A snapshot that the program asks for waits as long as GC.gc() would.
bool other_threads_stop_in_time(Trigger trigger) {
  if (trigger == Trigger::api) return true;
  const std::chrono::milliseconds patience{trigger == Trigger::exit ? 1000 : 100};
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
  start_hook_has_fired = true;
  if (!julia_start_gc(task)) return 0;
  const Recording* recording = taking.recording.get();
  if (!recording || recording->has_stopped() ||
      other_threads_stop_in_time(recording->request.trigger))
    return 1;
  reinterpret_cast<void (*)()>(attached->symbol.end_gc)();
  taking.gave_up_waiting = true;
  return 0;
}

// Runs the finalizers that a collection of ours held back, to see what they release.
void release_finalizers(const Runtime& julia, Taking& taken) {
  const auto before = taken.finalized.empty() ? std::nullopt : malloc_bytes_in_use();
  julia.call.enable_finalizers(julia.call.current_task(), 1);
  if (taken.recording->needs_marks()) return;
  taken.recording->attempt([&] {
    Ledger& ledger = *taken.recording->snapshot.ledger();
    // Julia runs none while this thread holds a lock, as it does in the event loop.
    if (items_of(julia.symbol.to_finalize, julia.list).count)
      taken.finalized.clear();
    else if (before)
      ledger.note(format::fact::kFinalizerBytes,
                  *before - std::min(*before, *malloc_bytes_in_use()), true);
    ledger.note_released(taken.finalized);
  });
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
  if (!attached) throw Error(*refusal);
  is_ready = true;
  return *attached;
}

bool is_taking_snapshot() { return taking.recording != nullptr; }

void collect_for(const std::shared_ptr<Recording>& recording, Spelling spelling) {
  const Runtime& julia = attach();
  const DeferredInterrupt deferred(julia);
  Taking outer = std::exchange(taking, {recording, spelling});  // we may be inside a finalizer
  const OwnCollection outer_collection = std::exchange(watched, {});
  julia.call.enable_finalizers(julia.call.current_task(), 0);
  // Julia returns at once if another thread is collecting, and then our hooks did not run.
  for (int attempt = 0; attempt < kMaxAttempts && recording->needs_marks(); ++attempt) {
    if (!julia.call.gc_is_enabled() || taking.gave_up_waiting) break;
    julia.call.collect(kFullCollection);
    if (recording->needs_marks()) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  Taking taken = std::exchange(taking, std::move(outer));
  watched = outer_collection;
  release_finalizers(julia, taken);
  if (recording->needs_marks())
    throw CannotCollect(
        taken.gave_up_waiting
            ? "a thread is in a loop or a C call with no safepoint, so Julia cannot collect"
            : "the collector is disabled, so there is no snapshot; call GC.enable(true) first");
}

}  // namespace pagescope::gc::julia
