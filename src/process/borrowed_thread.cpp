#include "process/borrowed_thread.h"

#include <cpuid.h>
#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/ucontext.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/descriptor.h"
#include "base/error.h"
#include "process/target_folder.h"

namespace pagescope {
namespace {

// What an interrupted system call has as its result inside the kernel (linux/errno.h).
constexpr int64_t kRestart = -512, kRestartIfNoHandler = -514, kRestartWithTimeLeft = -516;
constexpr uint64_t kNoSystemCall = UINT64_MAX;
constexpr uint64_t kRedZone = 128, kSystemCallBytes = 2, kDirectionFlag = 0x400;
constexpr int kSystemCallStop = SIGTRAP | 0x80;
constexpr size_t kMostRegisterBytes = 32768;

[[noreturn]] void refuse_for_permission(pid_t pid) {
  if (const pid_t tracer = status_number(proc(pid), "TracerPid:"))
    throw Error(
        fmt::format("process {} is being traced by process {}; try again after that", pid, tracer));
  if (errno == ESRCH || state_of(pid) == 'Z')
    throw Error(
        fmt::format("the main thread of process {} has ended, and attaching needs it; start the "
                    "program with `pagescope run --at signal`",
                    pid));
  const bool is_yama = machine_number("sys/kernel/yama/ptrace_scope", "").value_or(0) > 0;
  throw Error(fmt::format(
      "there is no permission to attach to process {}; run snap {}{}", pid,
      geteuid() ? "with sudo" : "with the capability SYS_PTRACE",
      is_yama && user_of(pid) == geteuid() ? ", or set kernel.yama.ptrace_scope to 0" : ""));
}

// Assumes that the C library has these instructions, to which its signal handlers return.
uint64_t find_sigreturn(const ProcessMemory& memory, const ProcMapping& libc) {
  constexpr std::string_view kCall{"\x48\xc7\xc0\x0f\0\0\0\x0f\x05", 9};  // mov $15, %rax; syscall
  std::string code(libc.end - libc.start, '\0');
  const size_t at =
      memory.read(libc.start, code.data(), code.size()) ? code.find(kCall) : code.npos;
  if (at == code.npos)
    throw Error(
        fmt::format("process {} has an unknown C library, so nothing can be loaded into it; start "
                    "it with `pagescope run --at signal`",
                    memory.pid));
  return libc.start + at;
}

// A signal's frame has only the components that are in use, between two marks (asm/sigcontext.h).
std::vector<char> as_in_signal_frame(std::vector<char> registers) {
  constexpr size_t kMarkOffset = 464, kHeaderOffset = 512;
  uint64_t in_use = 0;
  std::memcpy(&in_use, &registers[kHeaderOffset], sizeof in_use);
  uint32_t end = kHeaderOffset + 64;
  for (unsigned component = 2; component < 64; ++component) {
    unsigned size = 0, offset = 0, unused = 0;
    if (in_use >> component & 1)
      __get_cpuid_count(0xd, component, &size, &offset, &unused, &unused);
    end = std::max(end, offset + size);
  }
  const uint32_t last_mark = FP_XSTATE_MAGIC2;
  const _fpx_sw_bytes first_mark{FP_XSTATE_MAGIC1, end + 4, in_use | 3, end, {}};
  registers.resize(end + sizeof last_mark);
  std::memcpy(&registers[kMarkOffset], &first_mark, sizeof first_mark);
  std::memcpy(&registers[end], &last_mark, sizeof last_mark);
  return registers;
}

ucontext_t context_of(const user_regs_struct& r, uint64_t signal_mask, uint64_t vector_registers) {
  constexpr unsigned kHasVectorsAndStackSegment = 3;
  constexpr int kInvalidMode = 4;  // which leaves the thread's stack for signals as it is
  ucontext_t context{};
  context.uc_flags = kHasVectorsAndStackSegment;
  context.uc_stack.ss_flags = kInvalidMode;
  const std::array in_order{r.r8,
                            r.r9,
                            r.r10,
                            r.r11,
                            r.r12,
                            r.r13,
                            r.r14,
                            r.r15,
                            r.rdi,
                            r.rsi,
                            r.rbp,
                            r.rbx,
                            r.rdx,
                            r.rax,
                            r.rcx,
                            r.rsp,
                            r.rip,
                            r.eflags,
                            r.cs | r.ss << 48};
  std::copy(in_order.begin(), in_order.end(), context.uc_mcontext.gregs);
  std::memcpy(&context.uc_mcontext.fpregs, &vector_registers, sizeof vector_registers);
  std::memcpy(&context.uc_sigmask, &signal_mask, sizeof signal_mask);
  return context;
}

}  // namespace

BorrowedThread::BorrowedThread(pid_t pid, const Deadline& deadline)
    : memory_(pid), deadline_(deadline), vector_registers_(kMostRegisterBytes) {
  if (ptrace(PTRACE_SEIZE, pid, nullptr, PTRACE_O_TRACESYSGOOD) != 0) refuse_for_permission(pid);
  interrupt();
  iovec vectors{vector_registers_.data(), vector_registers_.size()};
  if (ptrace(PTRACE_GETREGS, pid, nullptr, &saved_) != 0 ||
      ptrace(PTRACE_GETREGSET, pid, NT_X86_XSTATE, &vectors) != 0 ||
      ptrace(PTRACE_GETSIGMASK, pid, sizeof signal_mask_, &signal_mask_) != 0) {
    const int error = errno;
    ptrace(PTRACE_DETACH, pid, nullptr, nullptr);
    throw system_failure(fmt::format("cannot read the registers of process {}", pid), error);
  }
  vector_registers_.resize(vectors.iov_len);
}

BorrowedThread::~BorrowedThread() {
  if (has_returned_) give_back();
  ptrace(PTRACE_DETACH, memory_.pid, nullptr, nullptr);
}

int BorrowedThread::wait_for_stop() const {
  constexpr int kQuickLooks = 2000;
  for (int looks = 0;; ++looks) {
    int status = 0;
    const pid_t changed = waitpid(memory_.pid, &status, __WALL | WNOHANG);
    if (changed > 0 && WIFSTOPPED(status)) return status;
    if (changed) throw Error(fmt::format("process {} ended before it answered", memory_.pid));
    if (looks < kQuickLooks)
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    else
      deadline_.wait_a_moment(memory_.pid, "its main thread is stuck in the kernel, or on a lock");
  }
}

// A signal that arrives first is passed on.
void BorrowedThread::interrupt() const {
  for (;;) {
    ptrace(PTRACE_INTERRUPT, memory_.pid, nullptr, nullptr);
    const int status = wait_for_stop();
    if (status >> 16 == PTRACE_EVENT_STOP) return;
    ptrace(PTRACE_CONT, memory_.pid, nullptr, WSTOPSIG(status));
  }
}

bool BorrowedThread::is_waiting() const {
  return saved_.orig_rax != kNoSystemCall &&
         (must_repeat_call() || static_cast<int64_t>(saved_.rax) == -EINTR);
}

// The kernel fails epoll_wait after any stop. With no timeout, making the call again hides that.
bool BorrowedThread::must_repeat_call() const {
  const auto result = static_cast<int64_t>(saved_.rax);
  const bool is_epoll = saved_.orig_rax == SYS_epoll_wait || saved_.orig_rax == SYS_epoll_pwait;
  return saved_.orig_rax != kNoSystemCall &&
         (result == kRestart || result == kRestartIfNoHandler || result == kRestartWithTimeLeft ||
          (result == -EINTR && is_epoll && static_cast<int>(saved_.r10) < 0));
}

void BorrowedThread::write(uint64_t address, const void* bytes, size_t size) const {
  // Unlike process_vm_writev, this file lets the stack grow.
  const Descriptor file(open((proc(memory_.pid) / "mem").c_str(), O_WRONLY | O_CLOEXEC));
  if (pwrite(file.get(), bytes, size, static_cast<off_t>(address)) != static_cast<ssize_t>(size))
    throw system_failure(fmt::format("cannot write to the stack of process {}", memory_.pid));
}

uint64_t BorrowedThread::prepare(const ProcMapping& libc, const std::string& data) {
  const uint64_t sigreturn = find_sigreturn(memory_, libc);
  const std::vector<char> vectors = as_in_signal_frame(vector_registers_);
  const uint64_t data_at = saved_.rsp - kRedZone - data.size();
  const uint64_t vectors_at = (data_at - vectors.size()) / 64 * 64;
  const uint64_t context_at = (vectors_at - sizeof(ucontext_t)) / 16 * 16;
  frame_ = context_at - sizeof sigreturn;

  user_regs_struct resumed = saved_;
  if (must_repeat_call()) {
    resumed.rax = saved_.orig_rax;
    resumed.rip -= kSystemCallBytes;
  }
  const ucontext_t context = context_of(resumed, signal_mask_, vectors_at);
  write(data_at, data.data(), data.size());
  write(vectors_at, vectors.data(), vectors.size());
  write(context_at, &context, sizeof context);
  write(frame_, &sigreturn, sizeof sigreturn);
  return data_at;
}

void BorrowedThread::call(uint64_t function, uint64_t first, uint64_t second) {
  const pid_t pid = memory_.pid;
  user_regs_struct registers = saved_;
  registers.rip = function;
  registers.rsp = frame_;
  registers.rdi = first;
  registers.rsi = second;
  registers.rax = 0;
  registers.orig_rax = kNoSystemCall;
  registers.eflags &= ~kDirectionFlag;
  if (ptrace(PTRACE_SETREGS, pid, nullptr, &registers) != 0)
    throw system_failure(fmt::format("cannot set the registers of process {}", pid));
  has_returned_ = false;
  // A handler might jump out of the call. Blocking a fault would kill the process.
  uint64_t blocked = UINT64_MAX;
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS})
    blocked &= ~(uint64_t{1} << (fault - 1));
  ptrace(PTRACE_SETSIGMASK, pid, sizeof blocked, &blocked);

  for (int signal = 0; !has_returned_;) {
    ptrace(PTRACE_SYSCALL, pid, nullptr, signal);
    const int status = wait_for_stop();
    const bool is_system_call = WSTOPSIG(status) == kSystemCallStop;
    signal = is_system_call || status >> 16 ? 0 : WSTOPSIG(status);
    has_returned_ = is_system_call && ptrace(PTRACE_GETREGS, pid, nullptr, &registers) == 0 &&
                    registers.orig_rax == SYS_rt_sigreturn && registers.rsp == frame_ + 8;
  }
}

// sigreturn would make a sleep start again from its beginning. So the thread gets its own system
// call in place of that one, in a single step, which comes last.
void BorrowedThread::give_back() const {
  user_regs_struct registers = saved_;
  if (!must_repeat_call())
    registers.orig_rax = kNoSystemCall;
  else if (static_cast<int64_t>(saved_.rax) == kRestartWithTimeLeft)
    registers.orig_rax = SYS_restart_syscall;
  const iovec vectors{const_cast<char*>(vector_registers_.data()), vector_registers_.size()};
  if (ptrace(PTRACE_SETREGSET, memory_.pid, NT_X86_XSTATE, &vectors) == 0 &&
      ptrace(PTRACE_SETSIGMASK, memory_.pid, sizeof signal_mask_, &signal_mask_) == 0)
    ptrace(PTRACE_SETREGS, memory_.pid, nullptr, &registers);
}

}  // namespace pagescope
