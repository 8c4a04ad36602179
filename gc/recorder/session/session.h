// Profiling that is switched on: this process's settings, its open capture, and its triggers.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/proc.h"
#include "base/settings.h"
#include "format/events.h"
#include "recorder/guard.h"
#include "recorder/recording.h"
#include "recorder/session/collection_policy.h"
#include "recorder/session/watcher.h"

namespace pagescope::gc {

// How this process came to be profiled.
struct Origin {
  bool is_from_environment = false;  // so other processes may have the same settings
  bool is_worker = false;            // of a pool: its capture is wanted however briefly it lives
  bool is_forked = false;            // from a process with the same settings
};

class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(const Settings& wanted, Adapter& adapter, Origin origin,
          std::shared_ptr<CaptureWriter> opened);

  // Null when profiling is off. No lock is held on return, so a collector's hook may call it.
  static std::shared_ptr<Session> current();

  // What start() does first. Call it on one of the host's threads if start() will run on another.
  static void prepare();

  // The next three wait for the disk, so they are never for a pause.
  // Ends the session before it, if there is one. `follow` sets the runtime's hooks to match the new
  // one. If anything throws, profiling stays off, and the capture says why.
  static std::shared_ptr<Session> start(const Settings& settings, Adapter& adapter, Origin origin,
                                        const std::function<void(Session&)>& follow = {});
  static void stop();
  // Call it as the program ends in good order. A process that another profiled one started removes
  // its capture if it was brief and small. `out_of_memory` names the runtime's error, if that is
  // why the program ends, and `obstacle` says why the runtime cannot be paused, if it cannot.
  static void finish(const char* out_of_memory = nullptr, const char* obstacle = nullptr) noexcept;

  // Says why and stops, unless this session has already ended.
  void fail(const char* reason) noexcept;
  // Runs `work` where no exception may pass, and fails if it throws.
  template <class Work>
  void attempt(Work&& work) noexcept {
    guarded(work, [&](const char* reason) { fail(reason); });
  }

  // What to sample allocations into, or null. Sampling may begin at any collection, if memory is
  // running out, so ask again after each.
  std::shared_ptr<SiteTable> sites();

  // Takes the snapshots that are due, in answer to Adapter::request_safepoint().
  void serve() noexcept;

  // An adapter reports each of the program's own collections in one of two ways.
  // If a snapshot can be taken inside the collection, call trigger_for(). If that returns a
  // trigger, begin a recording, tell it of each step, and deliver it after the pause.
  std::optional<Trigger> trigger_for(const CollectionFacts& collection);
  std::shared_ptr<Recording> begin_recording(Trigger trigger);
  // If `counts` is false, the policy is not told of it, so the next collection may get one too.
  void deliver(Recording& recording, bool counts = true);
  // Otherwise, call this after the collection. If a snapshot is wanted, serve() will take it.
  void follow_up(CollectionFacts collection);
  // In both cases, call this as the collection ends.
  void note_collection(std::chrono::microseconds pause, bool full,
                       std::optional<uint64_t> heap_bytes);

  const Settings settings;
  const std::shared_ptr<CaptureWriter> capture;
  Watcher watcher;

 private:
  static void stop_locked();
  void begin_sampling_time();
  void watch();
  void end(const std::string& reason) noexcept;
  void take_last_snapshot(const char* out_of_memory, const char* obstacle);
  void serve_watcher();
  void answer_watcher();
  void serve_collection();
  void flush_collections();
  bool is_slight_helper() const;
  SnapshotRequest request_for(Trigger trigger);
  bool has_room_for_pages();
  bool has_room(uint64_t bytes, bool& was_short, const char* notice);

  Adapter& adapter_;
  const bool is_helper_;
  const uint64_t rss_at_start_ = resident_bytes().value_or(0);
  std::atomic<bool> has_ended_ = false, has_failed_ = false;
  std::atomic<Trigger> after_collection_ = Trigger::other;  // `other` if none is due

  std::mutex mutex_;
  std::shared_ptr<SiteTable> sites_;
  CollectionPolicy policy_;
  format::Collections collections_;
  bool was_short_for_holders_ = false, was_short_for_pages_ = false;
};

}  // namespace pagescope::gc
