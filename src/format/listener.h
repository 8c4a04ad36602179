// How `pagescope snap` and a process with the `signal` trigger talk.
//
// While it listens, the process holds a memfd named kListenerName, which shows among the links in
// /proc/PID/fd as "/memfd:NAME (deleted)". The memfd starts with one chunk (see chunk.h), whose
// payload is a Listener; it is rewritten in place, so a read that fails its checksum is tried
// again. To ask for a snapshot, note `requests`, send `signal` to `thread` with tgkill, and wait
// until `served` is higher than what was noted.
//
// A process that is profiled without that trigger takes no signal, and its `signal` is 0. To ask
// it, append a byte to the memfd, whose size starts at kListenerBytes. The process checks that size
// a few times a second.
#pragma once

#include <cstdint>
#include <string>

namespace pagescope::format {

constexpr const char* kListenerName = "pagescope-listener";
constexpr int64_t kListenerBytes = 8 << 10;

struct Listener {
  uint32_t signal = 0;
  uint32_t thread = 0;  // as the process itself numbers it
  std::string capture;  // absolute
  uint64_t requests = 0;
  uint64_t served = 0;   // requests that a snapshot in the capture answers
  std::string obstacle;  // why the others are waiting, or why profiling has ended
  bool ended = false;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.signal);
    visit(2, self.thread);
    visit(3, self.capture);
    visit(4, self.requests);
    visit(5, self.served);
    visit(6, self.obstacle);
    visit(7, self.ended);
  }
};

}  // namespace pagescope::format
