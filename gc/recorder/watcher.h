// The triggers that come from outside the collector: `every=`, `rss=` and `signal`.
//
// A thread of our own notices them and writes the ledger at once. It cannot walk pages, so it asks
// the runtime for a moment on one of the runtime's threads, which then takes the snapshot.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "recorder/capture.h"
#include "recorder/ledger.h"
#include "recorder/settings.h"
#include "recorder/signal_listener.h"

namespace pagescope::gc {

// What an adapter does for the watcher. Both are called on its thread, while the program runs.
struct Host {
  RuntimeName runtime;
  // Claims what can be read safely without stopping anything.
  void (*sketch_ledger)(Ledger& ledger) = nullptr;
  // Makes some thread of the runtime call take_due() soon.
  void (*ask_for_a_moment)() = nullptr;
  bool is_worker = false;  // of a pool: its capture is wanted however briefly it lives
  bool is_forked = false;  // from a process with the same settings
};

class Watcher {
 public:
  Watcher(const Triggers& at, const Host& host, Capture& capture);

  // For the watcher's thread. Each look returns how long to sleep before the next.
  void begin();
  std::chrono::microseconds look();

  bool is_due() const { return is_due_; }
  // The trigger to take a snapshot for, or null. Follow it with one of the next two.
  const char* take_due();
  void served();
  void postponed(const std::string& obstacle);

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

  const char* fired(uint64_t now_us, uint64_t rss);
  void write_early_ledger(const char* trigger);

  const Host host_;
  Capture& capture_;
  const uint64_t period_us_;

  std::mutex mutex_;
  std::vector<Level> levels_;
  std::optional<SignalListener> listener_;
  uint64_t next_tick_us_;
  const char* wanted_ = nullptr;
  const char* being_served_ = nullptr;
  uint64_t requests_being_served_ = 0;
  uint64_t served_from_us_ = 0;
  uint64_t ask_again_us_ = 0;
  unsigned refusals_ = 0;
  std::atomic<bool> is_due_ = false;
};

}  // namespace pagescope::gc
