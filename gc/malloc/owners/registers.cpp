#include "malloc/owners/registers.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/descriptor.h"
#include "recorder/memory/own_heap.h"

namespace pagescope::gc {
namespace {

constexpr size_t kHelperStackBytes = 64U << 10;
constexpr long kRestartUnlessHandled = -514;  // the kernel's ERESTARTNOHAND
constexpr int kMostNaps = 2000;

// The kernel resumes these where they were, with what is left of any time limit.
constexpr std::array kResumableCalls{SYS_futex,           SYS_nanosleep, SYS_clock_nanosleep,
                                     SYS_restart_syscall, SYS_poll,      SYS_ppoll,
                                     SYS_select,          SYS_pselect6,  SYS_read,
                                     SYS_wait4,           SYS_waitid,    SYS_pause,
                                     SYS_rt_sigsuspend,   SYS_accept,    SYS_accept4};

struct Work {
  std::vector<pid_t> threads;
  std::vector<user_regs_struct> registers;  // with room for them all
  bool was_allowed = false;
};

// Returns the signal that it was about to take, or -1 if it did not stop.
int stop(pid_t thread) {
  ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr);
  int status = 0;
  for (int naps = 0; naps < kMostNaps; ++naps) {
    const long found = syscall(SYS_wait4, thread, &status, __WALL | WNOHANG, nullptr);
    if (found < 0 || (found && !WIFSTOPPED(status))) break;
    if (found) return status >> 16 ? 0 : WSTOPSIG(status);
    const timespec nap{0, 50'000};
    syscall(SYS_nanosleep, &nap, nullptr);
  }
  return -1;
}

// Runs in a helper process that shares our memory, while we wait. When the helper ends, the kernel
// resumes any thread that it still has stopped.
int run_as_helper(void* data) {
  Work& work = *static_cast<Work*>(data);
  for (const pid_t thread : work.threads) {
    if (ptrace(PTRACE_SEIZE, thread, nullptr, nullptr) != 0) continue;
    work.was_allowed = true;
    const long signal = stop(thread);
    user_regs_struct registers{};
    if (signal < 0 || ptrace(PTRACE_GETREGS, thread, nullptr, &registers) != 0) continue;
    work.registers.push_back(registers);
    // It may have entered another kind of call since we looked.
    if (static_cast<long>(registers.orig_rax) >= 0 && registers.orig_rax != SYS_close &&
        static_cast<long>(registers.rax) == -EINTR) {
      registers.rax = kRestartUnlessHandled;
      ptrace(PTRACE_SETREGS, thread, nullptr, &registers);
    }
    ptrace(PTRACE_DETACH, thread, nullptr, signal);
  }
  return 0;
}

}  // namespace

std::optional<std::vector<user_regs_struct>> read_registers(
    const std::vector<ThreadState>& threads) {
  Work work;
  for (const ThreadState& listed : threads) {
    const ThreadState thread = own_thread(listed.id);
    if (thread.id != gettid() &&
        (!thread.system_call ||
         std::count(kResumableCalls.begin(), kResumableCalls.end(), *thread.system_call)))
      work.threads.push_back(thread.id);
  }
  if (work.threads.empty()) return work.registers;
  // A filter of system calls may answer ptrace by killing the process.
  if (number_after(read_file(own_proc("status")), "\nSeccomp:").value_or(0)) return std::nullopt;

  work.registers.reserve(work.threads.size());
  const Reservation stack(kHelperStackBytes);
  // Yama lets a process be traced only by its ancestors, unless it names another, such as itself,
  // whose descendants then may too.
  prctl(PR_SET_PTRACER, getpid());
  const pid_t helper = clone(run_as_helper, stack.data() + kHelperStackBytes,
                             CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_UNTRACED, &work);
  if (helper > 0) TEMP_FAILURE_RETRY(waitpid(helper, nullptr, __WCLONE));
  prctl(PR_SET_PTRACER, 0);
  if (!work.was_allowed) return std::nullopt;
  return work.registers;
}

}  // namespace pagescope::gc
