#include "malloc/sites/native_stack.h"

#include <dlfcn.h>
#include <unwind.h>

#include <algorithm>

#include "malloc/sites/native_frames.h"
#include "recorder/host/loaded_files.h"

namespace pagescope::gc {
namespace {

constexpr int kFramePointerRegister = 6;
// Limits on C frames. Beside a runtime few are kept, since its own stacks need most of the store.
constexpr size_t kMostKept = 12, kMostInRuntime = 6, kMostUnwound = 64;
constexpr size_t kMostKeptAlone = 64;

ProgramStacks program{};

struct Unwinding {
  std::array<uint64_t, kMostKeptAlone> calls;
  size_t count = 0, in_runtime = 0, unwound = 0;  // those in the runtime come first
  CallerFrame caller;
};

bool is_in_a_file(uint64_t call) {
  dl_find_object found{};
  return _dl_find_object(reinterpret_cast<void*>(call), &found) == 0;
}

_Unwind_Reason_Code take_frame(_Unwind_Context* context, void* data) {
  Unwinding& self = *static_cast<Unwinding*>(data);
  const uint64_t call = _Unwind_GetIP(context) - 1;
  if (own_library().contains(call)) return self.count ? _URC_END_OF_STACK : _URC_NO_REASON;
  const bool is_in_runtime = program.runtime_code.contains(call);
  const bool has_left_runtime = self.count > self.in_runtime;
  if (!is_in_a_file(call) || ++self.unwound > kMostUnwound ||
      (is_in_runtime && (has_left_runtime || self.in_runtime == kMostInRuntime))) {
    // An address of 0 ends a thread's stack, and then the registers are not known.
    if (call + 1)
      self.caller = {call, _Unwind_GetGR(context, kFramePointerRegister), _Unwind_GetCFA(context)};
    return _URC_END_OF_STACK;
  }
  self.in_runtime += is_in_runtime;
  if (self.count < (program.unwind ? self.in_runtime + kMostKept : kMostKeptAlone))
    self.calls[self.count++] = native_location(call);
  return _URC_NO_REASON;
}

}  // namespace

void use_program_stacks(const ProgramStacks& stacks) { program = stacks; }

bool has_program_stacks() { return program.unwind; }

StackId native_stack(SiteTable& table) noexcept {
  Unwinding unwinding;
  _Unwind_Backtrace(take_frame, &unwinding);
  Locations locations;
  size_t above = program.unwind ? program.unwind(unwinding.caller, table.frames, locations) : 0;
  const size_t skipped = above || unwinding.count > unwinding.in_runtime ? unwinding.in_runtime : 0;
  const size_t below = unwinding.count - skipped;
  above = std::min(above, locations.size() - below);
  std::copy_backward(locations.begin(), locations.begin() + above,
                     locations.begin() + below + above);
  std::copy_n(unwinding.calls.begin() + skipped, below, locations.begin());
  return table.stacks.add(locations.data(), below + above);
}

}  // namespace pagescope::gc
