// Walks a thread's stack: by the unwinding tables in C code, and by frame pointers in code that was
// generated. It takes no lock, allocates nothing, and survives any contents of the stack.
#pragma once

#include <ucontext.h>

#include "recorder/unwind/code_files.h"
#include "recorder/unwind/frame_rule.h"

namespace pagescope::gc {

struct Registers {
  static Registers of(const mcontext_t& context) {
    const auto value = [&](int which) { return static_cast<uint64_t>(context.gregs[which]); };
    return {value(REG_RIP), value(REG_RSP), value(REG_RBP)};
  }

  uint64_t program_counter = 0, stack_pointer = 0;
  std::optional<uint64_t> frame_pointer;  // the kernel does not show a waiting thread's
};

// It is large, and remembers rules from one stack to the next. All zeros is a valid start.
class Unwinder {
 public:
  // At the innermost frame. `reader` is the calling thread.
  void begin(const CodeFiles& files, pid_t reader, const Registers& registers) noexcept;
  // Moves to the caller. Returns false if there is none, or if it cannot be found.
  bool next() noexcept;

  // The instruction that the frame is at, which in a caller is the call.
  uint64_t call() const { return registers_.program_counter - !is_interrupted_; }
  // The next two are 0 for generated code.
  uint64_t function() const { return found_.rule.function; }
  uint32_t file() const { return found_.file; }
  uint64_t location() const { return CodeFiles::location_of(file(), call()); }
  const Registers& registers() const { return registers_; }

  // Whether a call instruction ends just before the address.
  bool follows_call(uint64_t address) noexcept;

  StackWindow stack;
  CodeWindow code;

 private:
  struct Found {
    uint64_t call;
    FrameRule rule;
    uint32_t file, version;
  };
  static constexpr unsigned kCacheBits = 10;

  void look_up() noexcept;
  FrameRule rule_without_table() noexcept;
  uint64_t size_of_locals() noexcept;
  std::optional<uint64_t> find_frame_pointer() noexcept;

  const CodeFiles* files_;
  Registers registers_;
  Found found_;
  bool is_interrupted_;
  unsigned steps_;
  std::array<Found, 1U << kCacheBits> cache_;
};

}  // namespace pagescope::gc
