// Profiling that is switched on: this process's settings and its open capture.
#pragma once

#include <memory>

#include "recorder/capture.h"
#include "recorder/settings.h"

namespace pagescope::gc {

struct Session {
  Settings settings;
  std::shared_ptr<Capture> capture;

  // Null when profiling is off. No lock is held on return, so a collector's hook may call it.
  static std::shared_ptr<Session> current();
  // Ends the session before it, if there is one.
  static void start(const Settings& settings, const RuntimeName& runtime, bool from_environment);
  static void stop();
  // Says why and stops, unless this session has already ended.
  void fail(const char* reason) noexcept;
};

}  // namespace pagescope::gc
