#include "ruby/collector.h"

#include "recorder/host/own_stack.h"
#include "recorder/session/session.h"
#include "ruby/attribution/sites.h"
#include "ruby/heap/forecast.h"
#include "ruby/heap/own_marking.h"
#include "ruby/heap/ruby_heap.h"
#include "ruby/layout/allocation_path.h"

namespace pagescope::gc::ruby {
namespace {

using Clock = std::chrono::steady_clock;

// The hook runs on the thread that collects, so what that thread asked for needs no lock.
thread_local Recording* forced = nullptr;
thread_local size_t forced_from = 0;  // an incremental collection that ours finishes is not ours

// A snapshot of one of the program's collections. Ruby lets us trace holders only once that is
// over.
struct Pending {
  std::shared_ptr<Session> session;
  std::shared_ptr<Recording> recording;
  RubyHeap* heap;
  bool is_second_try;
};
std::atomic<Pending*> pending = nullptr;

// The slices of one collection, between which the program runs.
struct {
  Clock::time_point entered;
  Clock::duration pause{};
  size_t minor_collections = 0;  // as the latest slice began
  bool is_major = false, is_over = false;
} slices;

AllocationPath allocation_path;

void finish_pending(void*) {
  // Not on our own stack: 3.1 first finishes what the collector was doing.
  std::optional<NoCollection> no_collection;
  if (const Pending* waiting = pending; waiting && waiting->heap && waiting->heap->can_trace())
    no_collection.emplace();
  on_own_stack([&] {
    const std::unique_ptr<Pending> done(pending.exchange(nullptr));
    if (!done) return;
    done->recording->on_traceable();
    // If a newer collection cost a peak snapshot its holders, let that collection take another.
    const SnapshotRequest& request = done->recording->request;
    const bool counts = no_collection || !request.holders || done->is_second_try ||
                        request.trigger != Trigger::peak;
    done->session->attempt([&] { done->session->deliver(*done->recording, counts); });
  });
}

void begin_sampling(void*) {
  if (const std::shared_ptr<Session> session = Session::current())
    session->attempt([&] { without_raising([&] { sample_into(session->sites()); }); });
}

void record_if_wanted(const std::shared_ptr<Session>& session) {
  std::optional<Trigger> trigger;
  if (!pending) trigger = session->trigger_for({slices.is_major});
  // Ruby often follows a minor collection with a major one before the program runs again, which
  // spoils what we marked.
  const Pending* waiting = pending;
  const bool is_spoilt = waiting && waiting->recording->request.holders && !waiting->is_second_try;
  if (is_spoilt)
    trigger = std::unique_ptr<Pending>(pending.exchange(nullptr))->recording->request.trigger;
  if (would_sample_into(session->sites()))
    rb_postponed_job_register_one(0, begin_sampling, nullptr);
  if (!trigger) return;
  const std::shared_ptr<Recording> recording = session->begin_recording(*trigger);
  RubyHeap* heap = recording->add_heap<RubyHeap>();
  recording->on_stop();
  recording->on_marked(slices.is_major);
  pending = new Pending{session, recording, heap, is_spoilt};
  rb_postponed_job_register_one(0, finish_pending, nullptr);
}

void on_end_of_mark(const std::shared_ptr<Session>& session) {
  // What Ruby gives as the reason for a major collection is also set when it then runs a minor one.
  slices.is_major = vm.minor_collections() == slices.minor_collections;
  if (!session) abandon_samples();
  if (!follow_samples())
    session->capture->note("sites were dropped, because Ruby did not report a collection");
  if (forced && forced->needs_marks() && rb_gc_count() >= forced_from)
    forced->on_marked(slices.is_major);
  if (!forced && session) record_if_wanted(session);
}

void on_end_of_collection(const std::shared_ptr<Session>& session) {
  const auto pause = std::exchange(slices.pause, {});
  if (session)
    session->note_collection(std::chrono::duration_cast<std::chrono::microseconds>(pause),
                             slices.is_major, vm.allocated_pages() * vm.page_size);
}

bool is_too_wide_to_collect() {
  rb_gc_disable();  // this finishes a collection that is under way
  rb_gc_enable();
  finish_pending(nullptr);
  // On our own stack, since Ruby would take an address that we left on the thread's for a root.
  Relay relay;
  bool is_too_wide = false;
  on_own_stack([&] { relay.run([&] { is_too_wide = has_huge_container(); }); });
  relay.rethrow();
  return is_too_wide;
}

void forecast_for(Recording& recording) {
  const NoCollection no_collection;
  try {
    if (!recording.is_exact()) throw Error("the program has switched off Ruby's major collections");
    recording.snapshot.set_compaction(forecast_compaction());
  } catch (const Error& failure) {
    recording.snapshot.omit(std::string("there is no forecast of compaction: ") + failure.what());
  }
}

void with_session(void (*work)(const std::shared_ptr<Session>&)) {
  on_own_stack([&] {
    const std::shared_ptr<Session> session = Session::current();
    guarded([&] { work(session); },
            [&](const char* reason) { session ? session->fail(reason) : say(reason); });
  });
}

void hook(Value tracepoint, void*) {
  switch (rb_tracearg_event_flag(rb_tracearg_from_tracepoint(tracepoint))) {
    case kEnterGc:
      slices.entered = Clock::now();
      slices.minor_collections = vm.minor_collections();
      return allocation_path.keep_fast();
    case kEndOfMark:
      return with_session(on_end_of_mark);
    case kEndOfSweep:
      slices.is_over = !forced;
      return;
    default:
      if (!forced) slices.pause += Clock::now() - slices.entered;
      if (std::exchange(slices.is_over, false)) with_session(on_end_of_collection);
  }
}

// Off and on again each time: on 3.x the tracepoint stops firing once a Ractor has ended.
void set_tracepoint(bool wanted) {
  constexpr uint32_t kEvents = kEndOfMark | kEndOfSweep | kEnterGc | kExitGc;
  static const Value tracepoint = [] {
    const Value made = rb_tracepoint_new(0, kEvents, hook, nullptr);
    rb_gc_register_mark_object(made);
    return made;
  }();
  rb_tracepoint_disable(tracepoint);
  if (wanted) allocation_path.watch(kEvents, [] { rb_tracepoint_enable(tracepoint); });
}

}  // namespace

void follow_session() {
  const std::shared_ptr<Session> session = Session::current();
  if (const Pending* waiting = pending; waiting && waiting->session != session) pending = nullptr;
  sample_into(session ? session->sites() : nullptr);
  set_tracepoint(session && (session->settings.at.follow_collections() ||
                             session->settings.wants_collections() || session->sites()));
}

void collect_for(Recording& recording, bool forecast) {
  if (forced) throw CannotCollect("this thread is already taking a snapshot");
  if (NoCollection().was_disabled())
    throw CannotCollect("GC.disable is in force, so there is no snapshot; call GC.enable first");
  finish_pending(nullptr);
  RubyHeap* heap = recording.add_heap<RubyHeap>();
  if (!heap) return;
  recording.on_stop();
  std::optional<NoCollection> no_collection;
  if (!is_sampling_forbidden() && is_too_wide_to_collect()) {
    no_collection.emplace();
    recording.attempt([&] { heap->mark_without_collecting(); });
    on_own_stack([&] { recording.on_marked(true); });
  } else {
    set_tracepoint(true);
    forced = &recording;
    forced_from = rb_gc_count() + 1;
    without_raising(rb_gc);
    forced = nullptr;
    follow_session();
    if (recording.needs_marks())
      throw CannotCollect("Ruby did not report the collection, so there is no snapshot; try again");
    if (heap->can_trace()) no_collection.emplace();
    heap->may_be_unswept = false;
    recording.attempt([&] { recording.snapshot.ledger()->note_released({}); });
  }
  on_own_stack([&] { recording.on_traceable(); });
  if (forecast) recording.attempt([&] { forecast_for(recording); });
}

}  // namespace pagescope::gc::ruby
