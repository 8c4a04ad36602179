// Makes another process's main thread call functions, and then go on as if it had not. x86-64 only.
//
// The thread does not need us to get back: below its stack pointer we leave what the kernel leaves
// for a signal handler, and each function returns into the C library's call of sigreturn. So we may
// be killed at any moment.
#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <cstdint>
#include <string>
#include <vector>

#include "process/deadline.h"
#include "process/process_memory.h"

namespace pagescope {

// Everything throws Error.
class BorrowedThread {
 public:
  // Stops it, wherever it is.
  BorrowedThread(pid_t pid, const Deadline& deadline);
  BorrowedThread(const BorrowedThread&) = delete;
  ~BorrowedThread();

  uint64_t instruction() const { return saved_.rip; }
  uint64_t stack_pointer() const { return saved_.rsp; }
  // Whether it was asleep in a system call.
  bool is_waiting() const;

  // Call this first. `libc` is where the C library's code is. Returns where it put `data`.
  uint64_t prepare(const ProcMapping& libc, const std::string& data);
  // Returns once the function has.
  void call(uint64_t function, uint64_t first, uint64_t second);

 private:
  int wait_for_stop() const;
  void interrupt() const;
  void write(uint64_t address, const void* bytes, size_t size) const;
  bool must_repeat_call() const;
  void give_back() const;

  const ProcessMemory memory_;
  const Deadline& deadline_;
  user_regs_struct saved_{};
  std::vector<char> vector_registers_;
  uint64_t signal_mask_ = 0;
  uint64_t frame_ = 0;
  bool has_returned_ = false;  // from a call, so it is about to enter sigreturn
};

}  // namespace pagescope
