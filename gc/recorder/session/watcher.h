// The triggers that come from outside the collector: `every=`, `rss=` and `signal`.
//
// A thread of our own notices them and writes the ledger at once. It cannot walk pages, so it asks
// the adapter for a safepoint, at which one of the runtime's threads takes the snapshot.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/settings.h"
#include "format/trigger.h"
#include "recorder/adapter.h"
#include "recorder/ledger/ledger.h"
#include "recorder/output/capture_writer.h"
#include "recorder/session/signal_listener.h"

namespace pagescope::gc {

using format::Trigger;

class Watcher {
 public:
  // With `always_listens`, it answers `snap` even without the trigger for that.
  Watcher(const Triggers& at, bool always_listens, Adapter& adapter, CaptureWriter& capture);

  // For the watcher's thread. Each look returns how long to sleep before the next.
  void begin();
  std::chrono::microseconds look();

  bool is_listening() const { return listener_.has_value(); }
  bool is_due() const { return is_due_; }
  // The trigger to take a snapshot for, if any. Follow it with one of the next two.
  std::optional<Trigger> take_due();
  uint64_t served();  // returns the requests that this snapshot answers
  void postponed(const std::string& obstacle);

  // Tells `pagescope snap` that the snapshot is in the file.
  void answer(uint64_t requests);

  void end(const std::string& reason);
  // In a forked child, where no lock can be trusted.
  void abandon() {
    if (listener_) listener_->close();
  }

 private:
  struct Level {
    uint64_t bytes;
    bool is_above = false;
  };

  std::optional<Trigger> fired(uint64_t now_us, uint64_t rss);
  void write_early_ledger(Trigger trigger);

  Adapter& adapter_;
  CaptureWriter& capture_;
  const uint64_t period_us_;

  std::mutex mutex_;
  std::vector<Level> levels_;
  std::optional<SignalListener> listener_;
  uint64_t next_tick_us_;
  std::optional<Trigger> wanted_, being_served_;
  uint64_t requests_being_served_ = 0;
  uint64_t served_from_us_ = 0;
  uint64_t ask_again_us_ = 0;
  unsigned refusals_ = 0;
  std::atomic<bool> is_due_ = false;
};

}  // namespace pagescope::gc
