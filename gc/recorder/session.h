// Profiling that is switched on: this process's settings, its open capture, and its triggers.
#pragma once

#include <memory>
#include <mutex>

#include "format/events.h"
#include "recorder/limit_watch.h"
#include "recorder/memory_limit.h"
#include "recorder/overhead_budget.h"
#include "recorder/peak_policy.h"
#include "recorder/process_memory.h"
#include "recorder/site_table.h"
#include "recorder/snapshot_request.h"
#include "recorder/watcher.h"

namespace pagescope::gc {

// One of the program's own collections.
struct CollectionFacts {
  bool is_exact = false;  // a snapshot of it would be
  bool is_full = is_exact;
  bool may_be_peak = true;
  uint64_t heap_bytes = 0, heap_limit = 0;  // if the heap has a limit of its own
};

class Session {
 public:
  Session(const Settings& wanted, const Host& host, bool from_environment);

  // Null when profiling is off. No lock is held on return, so a collector's hook may call it.
  static std::shared_ptr<Session> current();
  // Ends the session before it, if there is one.
  static std::shared_ptr<Session> start(const Settings& settings, const Host& host,
                                        bool from_environment);
  static void stop();
  // Says why and stops, unless this session has already ended.
  void fail(const char* reason) noexcept;
  // Runs `work` where no exception may pass, and fails if it throws.
  template <class Work>
  void attempt(Work&& work) noexcept {
    guarded(work, [&](const char* reason) { fail(reason); });
  }

  // Takes a snapshot now, and writes it. It may throw CannotCollect.
  using TakeSnapshot = std::function<void(const SnapshotRequest&)>;
  // On a thread of the runtime, once the watcher has asked for a moment.
  void serve_watcher(const TakeSnapshot& take) noexcept;
  // As the program ends in good order. A brief, small helper of another process removes its
  // capture. `out_of_memory` names the runtime's error, if that is why the program ends.
  void finish(const TakeSnapshot& take, const char* out_of_memory = nullptr) noexcept;

  // What to sample allocations into, or null. Sampling may begin at any collection, if memory is
  // running out, so ask again after each.
  std::shared_ptr<SiteTable> sites();

  // It leaves out holders when memory is short. Then the capture says so.
  SnapshotRequest request_for(const char* trigger);

  // Ask as each of the program's own collections starts: the trigger for a snapshot of it, if any.
  const char* trigger_for_collection(const CollectionFacts& collection);
  void note_snapshot(std::string_view trigger, std::chrono::microseconds cost);
  // As each ends.
  void note_collection(std::chrono::microseconds pause, bool full,
                       std::optional<uint64_t> heap_bytes);

  const Settings settings;
  const std::shared_ptr<Capture> capture;
  Watcher watcher;

 private:
  static void watch(const std::shared_ptr<Session>& session);
  void end(const std::string& reason) noexcept;
  void flush_collections();
  bool is_slight_helper() const;
  bool wants_peak(const CollectionFacts& collection, uint64_t now_us);
  bool has_room_for_pages();
  bool has_room(uint64_t bytes, bool& was_short, const char* notice);

  const bool is_helper_;
  const uint64_t rss_at_start_ = resident_bytes().value_or(0);
  const uint64_t memory_limit_ = memory_limit().limit;
  std::atomic<bool> has_ended_ = false;
  std::mutex mutex_;
  std::shared_ptr<SiteTable> sites_;
  PeakPolicy peak_;
  LimitWatch limit_watch_;
  bool was_full_ = false;
  OverheadBudget budget_;
  uint64_t rss_at_collection_ = 0;
  format::Collections collections_;
  bool was_short_for_holders_ = false, was_short_for_pages_ = false;
};

// For one snapshot on request: calls `write` with the session's capture if that is what is at
// `path`, and else with a new one, which replaces the file once it is whole.
void with_capture_at(const std::string& path, const RuntimeName& runtime,
                     const std::function<void(const std::shared_ptr<Capture>&)>& write);

}  // namespace pagescope::gc
