// A process with the `signal` trigger, seen from outside. The protocol is in format/listener.h.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "format/listener.h"

namespace pagescope::cli {

class ListeningProcess {
 public:
  explicit ListeningProcess(pid_t pid) : pid_(pid) {}

  pid_t pid() const { return pid_; }
  bool listens() const;
  // It is profiled without the `signal` trigger, so it can answer only at its next collection.
  bool answers_at_collections() const;
  // Nothing once it has stopped listening.
  std::optional<format::Listener> state() const;
  // Its capture by a path that works here, even if it is in a container.
  std::string capture_path(const format::Listener& state) const;
  // Throws Error.
  void request_snapshot(const format::Listener& state) const;

 private:
  // Its listening thread, as we number it.
  std::optional<pid_t> thread_of(const format::Listener& state) const;

  pid_t pid_;
};

}  // namespace pagescope::cli
