// What signals a thread as it uses the CPU or memory. Neither kind fires at a thread that waits, so
// no system call is interrupted. Neither keeps a descriptor, or is passed on by fork or exec.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>

namespace pagescope::gc {

// Nothing if the thread has ended. It is safe in a signal handler.
std::optional<uint64_t> cpu_nanoseconds_of(pid_t thread) noexcept;

// The kernel looks at it once a tick, and signals as the thread returns to its own code.
class CpuAlarm {
 public:
  // Throws Error.
  CpuAlarm(pid_t thread, int signal, std::chrono::nanoseconds first,
           std::chrono::nanoseconds interval);
  CpuAlarm(const CpuAlarm&) = delete;
  ~CpuAlarm();

 private:
  int timer_ = 0;
};

// For the faults of the thread's own instructions. One inside a system call could cut that short.
class FaultAlarm {
 public:
  // Those that wait for the disk are counted apart from the rest.
  enum class Kind : uint8_t { minor, major };

  // Throws Error, which names the setting if the kernel refuses.
  FaultAlarm(pid_t thread, int signal, Kind kind, uint64_t interval);
  FaultAlarm(const FaultAlarm&) = delete;
  ~FaultAlarm();

 private:
  void* page_;  // the event lasts as long as this is mapped
};

}  // namespace pagescope::gc
