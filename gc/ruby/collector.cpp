#include "ruby/collector.h"

#include "recorder/holder_chunks.h"
#include "recorder/own_stack.h"
#include "recorder/session.h"
#include "recorder/stopwatch.h"
#include "ruby/compaction.h"
#include "ruby/holders.h"
#include "ruby/own_marking.h"
#include "ruby/sites.h"

namespace pagescope::gc::ruby {
namespace {

using Clock = std::chrono::steady_clock;

// One snapshot, from the collection that it is taken in until it is written.
class Recording {
 public:
  explicit Recording(Request wanted)
      : request(std::move(wanted)), snapshot_(request.capture, request.trigger) {
    const Stopwatch stopwatch(cost);
    Ledger& ledger = snapshot_.open_ledger();
    ledger.claim_thread_stacks();
    ledger.freeze();
  }

  void walk(bool is_major) noexcept {
    const Stopwatch stopwatch(cost);
    has_walked = true;
    exact_ = is_major;
    collections_ = rb_gc_count();
    compactions_ = vm.compactions();
    guarded(
        [&] {
          if (request.holders && !marked_) marked_.emplace();
          Marked* marked = marked_ ? &*marked_ : nullptr;
          walk_heap(snapshot_, names_, marked, sites_.begin(snapshot_, names_, marked));
        },
        [&](const char* reason) { snapshot_.fail(reason); });
  }

  // In place of a collection.
  void mark_and_walk() {
    marked_.emplace().is_ours = true;
    mark_reachable(marked_->bits);
    on_own_stack([&] { walk(true); });
    if (!request.holders) marked_.reset();
  }

  // Whether what it marked is still good for tracing holders.
  bool can_trace() const {
    return marked_ && rb_gc_count() == collections_ && vm.compactions() == compactions_;
  }

  // Call it under NoCollection if it can trace.
  void write(bool was_forced) {
    const Stopwatch stopwatch(cost);
    if (was_forced) snapshot_.ledger()->note_released({});
    if (can_trace())
      on_own_stack([&] { write_holders(was_forced); });
    else if (marked_)
      snapshot_.omit("holders were skipped, because Ruby collected again first");
    marked_.reset();
    sites_.write();
    if (request.compaction) forecast();
    snapshot_.commit(exact_);
  }

  const Request request;
  bool has_walked = false;
  std::chrono::microseconds cost{};

 private:
  void write_holders(bool was_forced) noexcept {
    const auto trace = [&] {
      HolderChunks holders(snapshot_);
      trace_holders(
          *marked_, [&](Value object) { return names_.of(object); }, holders, !was_forced);
      holders.flush();
    };
    guarded(trace, [&](const char* reason) { snapshot_.fail(reason); });
  }

  void forecast() {
    const NoCollection no_collection;
    try {
      if (!exact_) throw Failure("the program has switched off Ruby's major collections");
      snapshot_.set_compaction(forecast_compaction());
    } catch (const Failure& failure) {
      snapshot_.omit(std::string("there is no forecast of compaction: ") + failure.what());
    }
  }

  Snapshot snapshot_;
  TypeNames names_{snapshot_};
  std::optional<Marked> marked_;
  SnapshotSites sites_;
  bool exact_ = false;
  size_t collections_ = 0, compactions_ = 0;
};

// The hook runs on the thread that collects, so what that thread asked for needs no lock.
thread_local Recording* forced = nullptr;
thread_local size_t forced_from = 0;  // an incremental collection that ours finishes is not ours

struct Ride {
  std::shared_ptr<Session> session;
  Recording recording;
  bool is_second_try;
};
std::atomic<Ride*> ride = nullptr;  // walked, and waiting to be written

// The slices of one collection, between which the program runs.
struct {
  Clock::time_point entered;
  Clock::duration pause{};
  size_t minor_collections = 0;  // as the latest slice began
  bool is_major = false, is_over = false;
} slices;

void finish_ride(void*) {
  // Not on our own stack: 3.1 first finishes what the collector was doing.
  std::optional<NoCollection> no_collection;
  if (const Ride* waiting = ride; waiting && waiting->recording.can_trace())
    no_collection.emplace();
  on_own_stack([&] {
    const std::unique_ptr<Ride> done(ride.exchange(nullptr));
    if (!done) return;
    done->session->attempt([&] {
      done->recording.write(false);
      // If it lost its holders to a collection that is under way, that one should have a turn.
      const Request& request = done->recording.request;
      if (no_collection || !request.holders || done->is_second_try || request.trigger != "peak")
        done->session->note_snapshot(request.trigger, done->recording.cost);
    });
  });
}

void begin_sampling(void*) {
  if (const std::shared_ptr<Session> session = Session::current())
    session->attempt([&] { without_raising([&] { sample_into(session->sites()); }); });
}

void ride_if_wanted(const std::shared_ptr<Session>& session) {
  const char* fired = ride ? nullptr : session->trigger_for_collection({slices.is_major});
  std::string trigger = fired ? fired : "";
  // Holders are traced once the program runs again. Ruby often follows a minor collection with a
  // major one before that, which spoils what we marked.
  const Ride* waiting = ride;
  const bool is_spoilt = waiting && waiting->recording.request.holders && !waiting->is_second_try;
  if (is_spoilt) trigger = std::unique_ptr<Ride>(ride.exchange(nullptr))->recording.request.trigger;
  if (would_sample_into(session->sites()))
    rb_postponed_job_register_one(0, begin_sampling, nullptr);
  if (trigger.empty()) return;
  auto* begun = new Ride{session, Recording({session->request_for(trigger.c_str())}), is_spoilt};
  begun->recording.walk(slices.is_major);
  ride = begun;
  rb_postponed_job_register_one(0, finish_ride, nullptr);
}

void on_end_of_mark(const std::shared_ptr<Session>& session) {
  // What Ruby gives as the reason for a major collection is also set when it then runs a minor one.
  slices.is_major = vm.minor_collections() == slices.minor_collections;
  if (!session) abandon_samples();
  if (!drop_dead_samples())
    session->capture->note("sites were dropped, because Ruby did not report a collection");
  if (forced && !forced->has_walked && rb_gc_count() >= forced_from) forced->walk(slices.is_major);
  if (!forced && session) ride_if_wanted(session);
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
  finish_ride(nullptr);
  // On our own stack, since Ruby would take an address that we left on the thread's for a root.
  Relay relay;
  bool is_too_wide = false;
  on_own_stack([&] { relay.run([&] { is_too_wide = has_huge_container(); }); });
  relay.rethrow();
  return is_too_wide;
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
      return;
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
  static const Value tracepoint = [] {
    const Value made =
        rb_tracepoint_new(0, kEndOfMark | kEndOfSweep | kEnterGc | kExitGc, hook, nullptr);
    rb_gc_register_mark_object(made);
    return made;
  }();
  rb_tracepoint_disable(tracepoint);
  if (wanted) rb_tracepoint_enable(tracepoint);
}

}  // namespace

void follow_session() {
  const std::shared_ptr<Session> session = Session::current();
  if (const Ride* waiting = ride; waiting && waiting->session != session) ride = nullptr;
  sample_into(session ? session->sites() : nullptr);
  set_tracepoint(session && (session->settings.at.ride_collections() || session->sites()));
}

void take_snapshot(Request request) {
  if (forced) throw CannotCollect("this thread is already taking a snapshot");
  if (NoCollection().was_disabled())
    throw CannotCollect("GC.disable is in force, so there is no snapshot; call GC.enable first");
  finish_ride(nullptr);
  Recording recording(std::move(request));
  if (!is_sampling_forbidden() && is_too_wide_to_collect()) {
    const NoCollection no_collection;
    recording.mark_and_walk();
    return recording.write(false);
  }
  set_tracepoint(true);
  forced = &recording;
  forced_from = rb_gc_count() + 1;
  without_raising(rb_gc);
  forced = nullptr;
  follow_session();
  if (!recording.has_walked)
    throw CannotCollect("Ruby did not report the collection, so there is no snapshot; try again");
  std::optional<NoCollection> no_collection;
  if (recording.can_trace()) no_collection.emplace();
  recording.write(true);
}

}  // namespace pagescope::gc::ruby
