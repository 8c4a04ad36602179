#include "ruby/collector.h"

#include "recorder/session.h"
#include "recorder/stopwatch.h"
#include "ruby/holders.h"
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

  void walk() noexcept {
    const Stopwatch stopwatch(cost);
    has_walked = true;
    exact_ = vm.is_major_collection();
    collections_ = rb_gc_count();
    compactions_ = vm.compactions();
    guarded(
        [&] {
          walk_heap(snapshot_, names_, request.holders ? &marked_ : nullptr);
          if ((sites_ = sampled_table())) survivors_ = surviving_samples(names_);
        },
        [&](const char* reason) { snapshot_.fail(reason); });
  }

  void write(bool was_forced) {
    const Stopwatch stopwatch(cost);
    if (was_forced) snapshot_.ledger()->note_released({});
    if (request.holders) write_holders(was_forced);
    if (sites_) write_sites(*sites_, survivors_, snapshot_);
    if (request.compaction) snapshot_.set_compaction(*request.compaction);
    snapshot_.commit(exact_);
  }

  const Request request;
  bool has_walked = false;
  std::chrono::microseconds cost{};

 private:
  void write_holders(bool was_forced) {
    const NoCollection no_collection;
    if (rb_gc_count() != collections_ || vm.compactions() != compactions_) {
      if (was_forced)
        request.capture->note("holders were skipped, because Ruby collected again first");
      return;
    }
    HolderTable table;
    trace_holders(
        marked_, [&](Value object) { return names_.of(object); }, table);
    table.write(snapshot_);
  }

  Snapshot snapshot_;
  TypeNames names_{snapshot_};
  Marked marked_;
  std::shared_ptr<SiteTable> sites_;
  Survivors survivors_;
  bool exact_ = false;
  size_t collections_ = 0, compactions_ = 0;
};

// The hook runs on the thread that collects, so what that thread asked for needs no lock.
thread_local Recording* forced = nullptr;
thread_local size_t forced_from = 0;  // an incremental collection that ours finishes is not ours

struct Ride {
  std::shared_ptr<Session> session;
  Recording recording;
};
std::atomic<Ride*> ride = nullptr;  // walked, and waiting to be written

// The slices of one collection, between which the program runs.
struct {
  Clock::time_point entered;
  Clock::duration pause{};
  bool is_major = false, is_over = false;
} slices;

void finish_ride(void*) {
  const std::unique_ptr<Ride> done(ride.exchange(nullptr));
  if (!done) return;
  done->session->attempt([&] {
    done->recording.write(false);
    done->session->note_snapshot(done->recording.request.trigger, done->recording.cost);
  });
}

void ride_if_wanted(const std::shared_ptr<Session>& session) {
  const char* trigger = ride ? nullptr : session->trigger_for_collection(slices.is_major);
  if (!trigger) return;
  auto* begun = new Ride{session, Recording({session->request_for(trigger)})};
  begun->recording.walk();
  ride = begun;
  rb_postponed_job_register_one(0, finish_ride, nullptr);
}

void on_event(uint32_t event, const std::shared_ptr<Session>& session) {
  if (event == kEnterGc) slices.entered = Clock::now();
  if (event == kEndOfSweep) slices.is_over = !forced;
  if (event == kExitGc && !forced) slices.pause += Clock::now() - slices.entered;
  if (event == kExitGc && std::exchange(slices.is_over, false) && session) {
    const auto pause = std::exchange(slices.pause, {});
    session->note_collection(std::chrono::duration_cast<std::chrono::microseconds>(pause),
                             slices.is_major, vm.allocated_pages() * vm.page_size);
  }
  if (event != kEndOfMark) return;
  slices.is_major = vm.is_major_collection();
  if (!drop_dead_samples() && session)
    session->capture->note("sites were dropped, because Ruby did not report a collection");
  if (forced && !forced->has_walked && rb_gc_count() >= forced_from) forced->walk();
  if (!forced && session) ride_if_wanted(session);
}

void hook(Value tracepoint, void*) {
  const uint32_t event = rb_tracearg_event_flag(rb_tracearg_from_tracepoint(tracepoint));
  const std::shared_ptr<Session> session = Session::current();
  guarded([&] { on_event(event, session); },
          [&](const char* reason) { session ? session->fail(reason) : say(reason); });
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
  set_tracepoint(session && (session->settings.at.ride_collections() || session->sites));
}

void take_snapshot(Request request) {
  if (forced) throw CannotCollect("this thread is already taking a snapshot");
  if (NoCollection().was_disabled())
    throw CannotCollect("GC.disable is in force, so there is no snapshot; call GC.enable first");
  finish_ride(nullptr);
  Recording recording(std::move(request));
  set_tracepoint(true);
  forced = &recording;
  forced_from = rb_gc_count() + 1;
  without_raising(rb_gc);
  forced = nullptr;
  follow_session();
  if (!recording.has_walked)
    throw CannotCollect("Ruby did not report the collection, so there is no snapshot; try again");
  recording.write(true);
}

}  // namespace pagescope::gc::ruby
