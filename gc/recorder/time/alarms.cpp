#include "recorder/time/alarms.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "base/descriptor.h"
#include "base/proc.h"
#include "recorder/guard.h"
#include "recorder/time/sampling_signal.h"

namespace pagescope::gc {
namespace {

constexpr int64_t kSecond = 1'000'000'000;

// What pthread_getcpuclockid gives, for a thread of which we have only the kernel's id. Linux
// encodes a CPU clock as the inverted id above three bits: 4 for one thread, 2 for scheduler time.
clockid_t clock_of(pid_t thread) { return static_cast<clockid_t>(~unsigned(thread) << 3 | 6); }

timespec timespec_of(std::chrono::nanoseconds time) {
  return {time.count() / kSecond, time.count() % kSecond};
}

Error refusal_of_faults(int error) {
  const std::string cause = system_failure("the kernel refused to count page faults", error).what();
  if (machine_number("sys/kernel/perf_event_paranoid", "") > 2)
    return Error{cause + "; allow it with `sysctl kernel.perf_event_paranoid=2`"};
  return Error{cause +
               "; it needs kernel.perf_event_paranoid at 2 or less, and in a container a seccomp "
               "profile that allows perf_event_open, as `--cap-add PERFMON` gives"};
}

}  // namespace

std::optional<uint64_t> cpu_nanoseconds_of(pid_t thread) noexcept {
  timespec time{};
  if (clock_gettime(clock_of(thread), &time) != 0) return std::nullopt;
  return time.tv_sec * kSecond + time.tv_nsec;
}

// Older C libraries keep these three calls in a library of their own.
CpuAlarm::CpuAlarm(pid_t thread, int signal, std::chrono::nanoseconds first,
                   std::chrono::nanoseconds interval) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event.sigev_value.sival_int = kTimerMark;
  event._sigev_un._tid = thread;
  if (syscall(SYS_timer_create, clock_of(thread), &event, &timer_) != 0)
    throw system_failure("cannot make a timer");
  const itimerspec times{timespec_of(interval), timespec_of(first)};
  syscall(SYS_timer_settime, timer_, 0, &times, nullptr);
}

CpuAlarm::~CpuAlarm() { syscall(SYS_timer_delete, timer_); }

// These two events come once a fault has been served. PERF_COUNT_SW_PAGE_FAULTS comes before, and
// with a signal pending the kernel may abandon the fault, so that it recurs.
FaultAlarm::FaultAlarm(pid_t thread, int signal, Kind kind, uint64_t interval) {
  perf_event_attr wanted{};
  wanted.size = sizeof wanted;
  wanted.type = PERF_TYPE_SOFTWARE;
  wanted.config =
      kind == Kind::minor ? PERF_COUNT_SW_PAGE_FAULTS_MIN : PERF_COUNT_SW_PAGE_FAULTS_MAJ;
  wanted.sample_period = interval;
  wanted.exclude_kernel = wanted.exclude_hv = 1;
  const long number = syscall(SYS_perf_event_open, &wanted, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (number < 0) throw refusal_of_faults(errno);
  const Descriptor event(static_cast<int>(number));
  const f_owner_ex owner{F_OWNER_TID, thread};
  if (fcntl(event.get(), F_SETOWN_EX, &owner) != 0 || fcntl(event.get(), F_SETSIG, signal) != 0 ||
      fcntl(event.get(), F_SETFL, O_ASYNC) != 0)
    throw system_failure("cannot have page faults signalled");
  page_ = mmap(nullptr, getpagesize(), PROT_READ, MAP_SHARED, event.get(), 0);
  if (page_ == MAP_FAILED)
    throw system_failure("cannot count page faults within kernel.perf_event_mlock_kb");
}

FaultAlarm::~FaultAlarm() { munmap(page_, getpagesize()); }

}  // namespace pagescope::gc
