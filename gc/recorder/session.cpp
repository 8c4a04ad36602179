#include "recorder/session.h"

#include <pthread.h>
#include <unistd.h>

#include <filesystem>

#include "format/message.h"
#include "recorder/budget.h"
#include "recorder/doorbell.h"
#include "recorder/manifest.h"
#include "recorder/memory_limit.h"
#include "recorder/output_path.h"
#include "recorder/own_thread.h"
#include "recorder/process_memory.h"

namespace pagescope::gc {
namespace {

constexpr uint64_t kMiB = 1U << 20;
constexpr uint64_t kHelperLifetimeUs = 5'000'000;
constexpr uint64_t kHelperGrowthBytes = 64 * kMiB;  // less could not be a verdict's cause
constexpr uint64_t kRateNearLimit = 4000;
constexpr size_t kCollectionsPerChunk = 1000;

struct Registry {
  std::mutex switching;  // one start or stop at a time
  std::mutex reading;
  std::shared_ptr<Session> session;

  std::shared_ptr<Session> exchange(std::shared_ptr<Session> next) {
    const std::lock_guard lock(reading);
    return std::exchange(session, std::move(next));
  }
};

// Never destroyed: other threads may still collect while the process exits.
Registry* registry = new Registry;

// The child has none of the parent's other threads, so whatever they had locked stays locked.
void forget_parents_session() {
  if (const auto& session = registry->session) {
    session->capture->abandon();
    session->watcher.abandon();
  }
  registry = new Registry;
}

}  // namespace

Session::Session(const Settings& wanted, const Host& host, bool from_environment)
    : settings(wanted),
      capture(open_capture(wanted.out, host.runtime, from_environment, host.is_forked)),
      watcher(settings.at, host, *capture),
      is_helper_(from_environment && has_profiled_ancestor() && !host.is_worker && !is_mpi_rank()),
      budget_(wanted.budget) {
  budget::note_rss(rss_at_start_);
  if (wanted.sites) sites_ = std::make_shared<SiteTable>(wanted.sites);
  capture->set_max_size(wanted.max_size);
}

std::shared_ptr<Session> Session::current() {
  const std::lock_guard lock(registry->reading);
  return registry->session;
}

std::shared_ptr<Session> Session::start(const Settings& settings, const Host& host,
                                        bool from_environment) {
  static const int registered = pthread_atfork(nullptr, nullptr, forget_parents_session);
  if (registered != 0) throw system_failure("cannot prepare for a fork", registered);
  memory_limit();  // refuses a misspelt limit before it ends the session that is running
  const std::lock_guard lock(registry->switching);
  if (const auto before = registry->exchange(nullptr)) before->end("profiling was switched off");
  auto session = std::make_shared<Session>(settings, host, from_environment);
  registry->exchange(session);
  if (settings.at.gc || settings.at.need_a_moment())
    session->attempt([&] { start_own_thread([session] { watch(session); }); });
  return session;
}

void Session::watch(const std::shared_ptr<Session>& session) {
  pthread_setname_np(pthread_self(), "pagescope");
  session->attempt([&] {
    session->watcher.begin();
    uint64_t flushed_us = 0;
    for (uint32_t rings = doorbell_rings; !session->has_ended_; rings = doorbell_rings) {
      const auto sleep = session->watcher.look();
      if (const uint64_t now_us = session->capture->elapsed_us(); now_us - flushed_us > 900'000) {
        flushed_us = now_us;
        session->flush_collections();
      }
      if (!session->has_ended_) wait_for_doorbell(rings, sleep);
    }
  });
}

void Session::end(const std::string& reason) noexcept {
  if (has_ended_.exchange(true)) return;
  // If the file cannot be finished, whoever reads it is told that it was cut short.
  const auto ignore = [](const char*) {};
  guarded([&] { flush_collections(); }, ignore);
  guarded([&] { capture->close(); }, ignore);
  guarded([&] { watcher.end(reason); }, ignore);
}

void Session::stop() {
  const std::lock_guard lock(registry->switching);
  if (const auto session = registry->exchange(nullptr)) session->end("profiling was switched off");
}

void Session::fail(const char* reason) noexcept {
  std::shared_ptr<Session> self;
  {
    const std::lock_guard lock(registry->reading);
    if (registry->session.get() != this) return;
    self = std::move(registry->session);
  }
  say_profiling_is_off(reason);
  guarded(
      [&] {
        const format::Ending ending{capture->elapsed_us(), format::Ending::kFailed, reason};
        tell_run_of_failure(capture->path(), ending);
        capture->end_with(ending);
      },
      [](const char* /*`run` has been told, and tries again*/) {});
  guarded([&] { end(reason); }, [](const char*) {});
}

void Session::serve_watcher(const TakeSnapshot& take) noexcept {
  attempt([&] {
    const char* trigger = watcher.take_due();
    if (!trigger) return;
    try {
      if (!has_room_for_pages()) throw CannotCollect("there is no memory to spare");
      take(request_for(trigger));
      watcher.served();
    } catch (const CannotCollect& obstacle) {
      watcher.postponed(obstacle.what());
    }
  });
}

bool Session::is_slight_helper() const {
  return is_helper_ && capture->elapsed_us() < kHelperLifetimeUs &&
         !capture->has_requested_snapshot() &&
         highest_resident_bytes().value_or(0) < rss_at_start_ + kHelperGrowthBytes;
}

void Session::finish(const TakeSnapshot& take, const char* out_of_memory) noexcept {
  attempt([&] {
    if (out_of_memory) {
      capture->end_with({capture->elapsed_us(), format::Ending::kOutOfMemory, out_of_memory});
    } else if (is_slight_helper()) {
      capture->remove();
      tell_run_left_out("it ended within 5 s and grew by less than 64 MiB");
      return stop();
    }
    if (settings.at.exit && has_room_for_pages()) take(request_for("exit"));
    stop();
  });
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
SnapshotRequest Session::request_for(const char* trigger) {
  const bool holders =
      settings.holders.value_or(std::string_view(trigger) != "gc") &&
      has_room(16 * kMiB + resident_bytes().value_or(0) / 100 * 3, was_short_for_holders_,
               "holders were skipped, because the process was near its memory limit");
  return {capture, trigger, holders};
}

bool Session::has_room_for_pages() {
  return has_room(8 * kMiB + resident_bytes().value_or(0) / 200, was_short_for_pages_,
                  "pages and holders were skipped, because the process was at its memory limit");
}

bool Session::wants_peak(const CollectionFacts& collection, uint64_t now_us) {
  const auto share = [](uint64_t used, uint64_t limit) {
    return limit ? static_cast<double>(used) / static_cast<double>(limit) : 0;
  };
  limit_watch_.look(std::max(share(rss_at_collection_, memory_limit_),
                             share(collection.heap_bytes, collection.heap_limit)));
  if (limit_watch_.is_near() && !sites_ && settings.sites_near_limit)
    sites_ = std::make_shared<SiteTable>(kRateNearLimit, now_us);
  was_full_ = collection.is_full;
  return (collection.may_be_peak && peak_.wants(rss_at_collection_, now_us)) ||
         limit_watch_.wants_snapshot(was_full_);
}

const char* Session::trigger_for_collection(const CollectionFacts& collection) {
  const char* trigger = nullptr;
  {
    const std::lock_guard lock(mutex_);
    const uint64_t now_us = capture->elapsed_us();
    if (settings.at.peak || sites_)
      budget::note_rss(rss_at_collection_ = resident_bytes().value_or(0));
    if (settings.at.gc && budget_.allows(now_us, collection.is_exact)) trigger = "gc";
    if (settings.at.peak && wants_peak(collection, now_us)) trigger = "peak";
  }
  return trigger && has_room_for_pages() ? trigger : nullptr;
}

void Session::note_snapshot(std::string_view trigger, std::chrono::microseconds cost) {
  const std::lock_guard lock(mutex_);
  if (trigger == "gc") budget_.spend(capture->elapsed_us(), cost.count());
  if (trigger != "peak") return;
  peak_.taken(rss_at_collection_, capture->elapsed_us(), cost.count());
  limit_watch_.taken(was_full_);
}

void Session::note_collection(std::chrono::microseconds pause, bool full,
                              std::optional<uint64_t> heap_bytes) {
  if (!settings.at.gc) return;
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
  capture->write(format::ChunkKind::collections, 0,
                 format::encode(std::exchange(collections_, {})));
}

void with_capture_at(const std::string& path, const RuntimeName& runtime,
                     const std::function<void(const std::shared_ptr<Capture>&)>& write) {
  const std::shared_ptr<Session> session = Session::current();
  std::error_code no_such_file;
  if (session && std::filesystem::equivalent(path, session->capture->path(), no_such_file))
    return write(session->capture);
  const auto capture = std::make_shared<Capture>(path, runtime, Publish::when_whole);
  write(capture);
  capture->close();
}

}  // namespace pagescope::gc
