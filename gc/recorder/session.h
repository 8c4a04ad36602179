// Profiling that is switched on: this process's settings and its open capture.
#pragma once

#include <memory>

#include "recorder/capture.h"
#include "recorder/peak_policy.h"
#include "recorder/settings.h"
#include "recorder/site_table.h"

namespace pagescope::gc {

struct Session {
  Settings settings;
  std::shared_ptr<Capture> capture;
  std::shared_ptr<SiteTable> sites;  // null unless they were asked for

  bool wants_holders(std::string_view trigger) const {
    return settings.holders.value_or(trigger != "gc");
  }
  // Ask as each of the program's own collections starts: the trigger for a snapshot of it, if any.
  const char* trigger_for_collection();
  void note_snapshot(std::string_view trigger, std::chrono::microseconds cost);

  // Null when profiling is off. No lock is held on return, so a collector's hook may call it.
  static std::shared_ptr<Session> current();
  // Ends the session before it, if there is one.
  static std::shared_ptr<Session> start(const Settings& settings, const RuntimeName& runtime,
                                        bool from_environment);
  static void stop();
  // Says why and stops, unless this session has already ended.
  void fail(const char* reason) noexcept;

 private:
  std::mutex mutex_;
  PeakPolicy peak_;
  uint64_t rss_at_collection_ = 0;
};

}  // namespace pagescope::gc
