// The stack at a call of malloc: the C functions, and then the program's own above them.
#pragma once

#include "recorder/ledger/residency.h"
#include "recorder/sampling/site_table.h"

namespace pagescope::gc {

// The innermost frame that is left for the runtime to unwind.
struct CallerFrame {
  uint64_t call = 0;  // an address inside the call that it is making
  uint64_t frame_pointer = 0, stack_pointer = 0;
};

// How a runtime goes on from there.
struct ProgramStacks {
  // The runtime's own C functions say little, so they are left out where other frames are known.
  Range runtime_code;
  // Returns how many locations it wrote. It is called on any thread, wherever that calls malloc or
  // mmap, so it takes no lock and allocates nothing.
  size_t (*unwind)(const CallerFrame& from, FrameNames& names, Locations& locations) noexcept;
};

// Before sampling begins. Without it, stacks have only C functions.
void use_program_stacks(const ProgramStacks& stacks);
bool has_program_stacks();

// It takes no lock and allocates nothing.
StackId native_stack(SiteTable& table) noexcept;

}  // namespace pagescope::gc
