// How to get from a function's frame to its caller's, by the file's .eh_frame. x86-64 only.
//
// libgcc and libunwind read these tables too. But both may take the loader's lock, trust the
// stack, and need every register, of which a waiting thread shows only two.
#pragma once

#include <cstdint>

#include "recorder/unwind/memory_window.h"

namespace pagescope::gc {

struct FrameRule {
  enum class Kind : uint8_t {
    none,                // no table covers the code, or it says more than we follow
    from_stack_pointer,  // the caller's stack pointer is `offset` above this one
    from_frame_pointer,  // or above the frame pointer
    signal,              // the interrupted registers are on the stack
    outermost,
  };

  uint64_t function = 0;  // where it starts
  int32_t offset = 0;
  int16_t saved_frame_pointer = 0;  // from the caller's stack pointer; 0 if it was not saved
  Kind kind = Kind::none;
};

// `table` is the address of the file's .eh_frame_hdr. It is safe in a signal handler.
FrameRule find_frame_rule(CodeWindow& memory, uint64_t table, uint64_t address) noexcept;

}  // namespace pagescope::gc
