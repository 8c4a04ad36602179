#include "recorder/session/session.h"

#include <pthread.h>
#include <unistd.h>

#include "base/memory_limit.h"
#include "base/proc.h"
#include "format/manifest.h"
#include "format/message.h"
#include "recorder/host/own_thread.h"
#include "recorder/host/wakeups.h"
#include "recorder/memory/budget.h"
#include "recorder/session/family.h"
#include "recorder/session/output_path.h"
#include "recorder/time/time_sampling.h"

namespace pagescope::gc {
namespace {

constexpr uint64_t kMiB = 1U << 20;
// A helper is a process that a profiled one started. One within both limits may be left out.
constexpr uint64_t kHelperLifetimeUs = 5'000'000;
constexpr uint64_t kHelperGrowthBytes = 64 * kMiB;  // less could not be a verdict's cause
constexpr uint64_t kRateNearLimit = 4000;
constexpr size_t kCollectionsPerChunk = 1000;

struct Registry {
  std::mutex switching;  // one start or stop at a time
  std::mutex reading;
  std::shared_ptr<Session> session;
  std::shared_ptr<CaptureWriter> capture;  // of the latest session, which may still be closing it

  std::shared_ptr<Session> exchange(std::shared_ptr<Session> next) {
    const std::lock_guard lock(reading);
    return std::exchange(session, std::move(next));
  }
};

// Never destroyed: other threads may still collect while the process exits.
Registry* registry = new Registry;

// The child has none of the parent's other threads, so whatever they had locked stays locked.
void forget_parents_session() {
  if (registry->capture) registry->capture->abandon();
  if (registry->session) registry->session->watcher.abandon();
  registry = new Registry;
}

// Tells `pagescope run`, and any later reader, why the capture stops here.
void record_failure(CaptureWriter& capture, const char* reason) noexcept {
  guarded(
      [&] {
        const format::Ending ending{capture.elapsed_us(), format::Ending::kFailed, reason};
        format::tell_run_of_failure(capture.path(), ending);
        capture.end_with(ending);
      },
      [](const char* /*`run` has been told, and tries again*/) {});
}

}  // namespace

Session::Session(const Settings& wanted, Adapter& adapter, Origin origin,
                 std::shared_ptr<CaptureWriter> opened)
    : settings(wanted),
      capture(std::move(opened)),
      watcher(settings.at, origin.is_from_environment, adapter, *capture),
      adapter_(adapter),
      is_helper_(origin.is_from_environment && has_profiled_ancestor() && !origin.is_worker &&
                 !is_mpi_rank()),
      policy_(settings) {
  budget::note_rss(rss_at_start_);
  if (wanted.sites) sites_ = std::make_shared<SiteTable>(wanted.sites);
  capture->set_max_size(wanted.max_size);
}

std::shared_ptr<Session> Session::current() {
  const std::lock_guard lock(registry->reading);
  return registry->session;
}

void Session::prepare() {
  static const int registered = pthread_atfork(nullptr, nullptr, forget_parents_session);
  if (registered != 0) throw system_failure("cannot prepare for a fork", registered);
  follow_forks();
  find_allocator();
  memory_limit();  // refuses a misspelt limit before it ends the session that is running
}

std::shared_ptr<Session> Session::start(const Settings& settings, Adapter& adapter, Origin origin,
                                        const std::function<void(Session&)>& follow) {
  prepare();
  settings.time_settings();  // refuses a bad interval before it ends the session that is running
  std::unique_lock lock(registry->switching);
  stop_locked();
  const auto capture = registry->capture =
      open_capture(settings.out, adapter.name(), origin.is_from_environment, origin.is_forked);
  try {
    auto session = std::make_shared<Session>(settings, adapter, origin, capture);
    capture->on_failure([weak = session->weak_from_this()](const char* reason) {
      if (const auto self = weak.lock()) self->fail(reason);
    });
    registry->exchange(session);
    if (settings.wants_collections() || settings.at.need_a_safepoint() ||
        session->watcher.is_listening())
      session->attempt([&] { start_own_thread([session] { session->watch(); }); });
    lock.unlock();  // the runtime may have to stop its threads
    if (follow) follow(*session);
    session->begin_sampling_time();
    return session;
  } catch (...) {
    guarded([] { throw; }, [&](const char* reason) { record_failure(*capture, reason); });
    if (!lock) lock.lock();
    if (registry->capture == capture) stop_locked();
    throw;
  }
}

// If time cannot be sampled, the capture says why, and the rest of profiling goes on.
void Session::begin_sampling_time() {
  const std::optional<TimeSettings> time = settings.time_settings();
  if (!time || has_ended_) return;
  guarded([&] { start_time_sampling(capture, *time, adapter_.stack_reader(time->mode)); },
          [&](const char* reason) {
            attempt([&] { capture->note(std::string(format::kNoTimeSamples) + reason); });
          });
}

void Session::watch() {
  pthread_setname_np(pthread_self(), "pagescope");
  attempt([&] {
    watcher.begin();
    uint64_t flushed_us = 0;
    for (uint32_t seen = watcher_wakeups.count(); !has_ended_; seen = watcher_wakeups.count()) {
      const auto sleep = watcher.look();
      if (const uint64_t now_us = capture->elapsed_us(); now_us - flushed_us > 900'000) {
        flushed_us = now_us;
        flush_collections();
      }
      if (!has_ended_) watcher_wakeups.sleep(seen, sleep);
    }
  });
}

void Session::end(const std::string& reason) noexcept {
  if (has_ended_.exchange(true)) return;
  stop_time_sampling(capture.get(), {});
  // If the file cannot be finished, whoever reads it is told that it was cut short.
  const auto ignore = [](const char*) {};
  guarded([&] { flush_collections(); }, ignore);
  guarded([&] { capture->begin_closing(); }, ignore);
  guarded([&] { watcher.end(reason); }, ignore);
}

void Session::stop_locked() {
  // First, while a failure to write what is waiting can still be reported.
  if (const auto session = current()) {
    stop_time_sampling(session->capture.get());
    session->attempt([&] { session->capture->flush(); });
  }
  if (const auto session = registry->exchange(nullptr)) session->end("profiling was switched off");
  if (const auto closing = std::exchange(registry->capture, nullptr)) closing->wait();
}

void Session::stop() {
  const std::lock_guard lock(registry->switching);
  stop_locked();
}

void Session::fail(const char* reason) noexcept {
  const std::shared_ptr<Session> self = current();
  if (self.get() != this || has_failed_.exchange(true)) return;
  say_profiling_is_off(reason);
  record_failure(*capture, reason);
  guarded([&] { end(reason); }, [](const char*) {});
  const std::lock_guard lock(registry->reading);
  if (registry->session == self) registry->session = nullptr;
}

void Session::serve() noexcept {
  attempt([&] {
    serve_watcher();
    serve_collection();
  });
}

void Session::serve_watcher() {
  const std::optional<Trigger> trigger = watcher.take_due();
  if (!trigger) return;
  try {
    if (!has_room_for_pages()) throw CannotCollect("there is no memory to spare");
    if (!record(adapter_, request_for(*trigger))) throw CannotCollect("the disk is too slow");
    answer_watcher();
  } catch (const CannotCollect& obstacle) {
    watcher.postponed(obstacle.what());
  }
}

// `pagescope snap` reads the file as soon as it hears of this.
void Session::answer_watcher() {
  capture->when_written([self = shared_from_this(), requests = watcher.served()] {
    if (!self->has_failed_) self->watcher.answer(requests);
  });
}

void Session::serve_collection() {
  if (after_collection_ == Trigger::other) return;
  try {
    std::chrono::microseconds cost{};
    {
      const Stopwatch stopwatch(cost);
      record(adapter_, request_for(after_collection_));
    }
    const std::lock_guard lock(mutex_);
    policy_.note_snapshot(after_collection_, cost, capture->elapsed_us());
  } catch (const CannotCollect&) {
    // A later collection will do.
  }
  after_collection_ = Trigger::other;
}

bool Session::is_slight_helper() const {
  return is_helper_ && capture->elapsed_us() < kHelperLifetimeUs &&
         !(settings.time && clock() >= CLOCKS_PER_SEC) && !capture->has_requested_snapshot() &&
         highest_resident_bytes().value_or(0) < rss_at_start_ + kHelperGrowthBytes;
}

void Session::take_last_snapshot(const char* out_of_memory, const char* obstacle) {
  if (out_of_memory) {
    format::Ending ending{capture->elapsed_us(), format::Ending::kOutOfMemory, out_of_memory};
    if (!adapter_.has_own_limits() && !has_address_space_limit())
      ending.limit = memory_limit().limit;
    capture->end_with(ending);
  } else if (is_slight_helper()) {
    capture->remove();
    return format::tell_run_left_out("it ended within 5 s and grew by less than 64 MiB");
  }
  if (!settings.at.exit || !has_room_for_pages()) return;
  if (obstacle)
    return capture->note(std::string("there is no snapshot at exit, because ") + obstacle);
  capture->flush();  // so that the queue has room for it
  record(adapter_, request_for(Trigger::exit));
}

void Session::finish(const char* out_of_memory, const char* obstacle) noexcept {
  // The runtime may no longer answer when it is asked for names.
  obstacle ? stop_time_sampling(nullptr, std::chrono::seconds(1)) : stop_time_sampling(nullptr);
  if (const auto session = current())
    session->attempt([&] { session->take_last_snapshot(out_of_memory, obstacle); });
  guarded(stop, say);
}

std::shared_ptr<SiteTable> Session::sites() {
  const std::lock_guard lock(mutex_);
  return sites_;
}

bool Session::has_room(uint64_t bytes, bool& was_short, const char* notice) {
  const bool is_short = memory_limit().room < bytes;
  const std::lock_guard lock(mutex_);
  if (!std::exchange(was_short, is_short) && is_short) capture->note(notice);
  return !is_short;
}

// Holders may take all of the profiler's budget. Pages alone take a small part.
SnapshotRequest Session::request_for(Trigger trigger) {
  const bool holders =
      settings.holders.value_or(trigger != Trigger::gc) &&
      has_room(16 * kMiB + resident_bytes().value_or(0) / 100 * 3, was_short_for_holders_,
               "holders were skipped, because the process was near its memory limit");
  return {capture, trigger, holders};
}

bool Session::has_room_for_pages() {
  return has_room(8 * kMiB + resident_bytes().value_or(0) / 200, was_short_for_pages_,
                  "pages and holders were skipped, because the process was at its memory limit");
}

std::optional<Trigger> Session::trigger_for(const CollectionFacts& collection) {
  // With no trigger that needs a safepoint, the program's own collections are the only ones.
  if (watcher.is_due() && !settings.at.need_a_safepoint() && !collection.is_over &&
      has_room_for_pages())
    if (const std::optional<Trigger> asked = watcher.take_due()) return asked;
  std::unique_lock lock(mutex_);
  const uint64_t rss = settings.at.peak || sites_ ? resident_bytes().value_or(0) : 0;
  budget::note_rss(rss);
  const uint64_t now_us = capture->elapsed_us();
  const std::optional<Trigger> trigger = policy_.trigger_for(collection, rss, now_us);
  if (policy_.is_near_limit() && !sites_ && settings.sites_near_limit)
    sites_ = std::make_shared<SiteTable>(kRateNearLimit, now_us);
  lock.unlock();
  return trigger && has_room_for_pages() ? trigger : std::nullopt;
}

std::shared_ptr<Recording> Session::begin_recording(Trigger trigger) {
  return std::make_shared<Recording>(adapter_, request_for(trigger));
}

void Session::deliver(Recording& recording, bool counts) {
  const bool is_written = recording.finish();
  if (recording.request.trigger == Trigger::signal)
    is_written ? answer_watcher() : watcher.postponed("the disk is too slow");
  const std::lock_guard lock(mutex_);
  if (counts)
    policy_.note_snapshot(recording.request.trigger, recording.cost(), capture->elapsed_us());
}

void Session::follow_up(CollectionFacts collection) {
  if (after_collection_ != Trigger::other) return;
  collection.is_over = true;
  if (const std::optional<Trigger> trigger = trigger_for(collection)) {
    after_collection_ = *trigger;
    adapter_.request_safepoint();
  }
}

void Session::note_collection(std::chrono::microseconds pause, bool full,
                              std::optional<uint64_t> heap_bytes) {
  if (!settings.wants_collections()) return;
  const auto pause_us = static_cast<uint64_t>(pause.count());
  const uint64_t now_us = std::max(capture->elapsed_us(), pause_us);
  std::unique_lock lock(mutex_);
  collections_.collections.push_back(
      {now_us - pause_us, pause_us, full, heap_bytes, resident_bytes().value_or(0)});
  if (collections_.collections.size() < kCollectionsPerChunk) return;
  lock.unlock();
  flush_collections();
}

void Session::flush_collections() {
  const std::lock_guard lock(mutex_);
  if (collections_.collections.empty()) return;
  capture->add_record(format::ChunkKind::collections,
                      format::encode(std::exchange(collections_, {})));
}

}  // namespace pagescope::gc
