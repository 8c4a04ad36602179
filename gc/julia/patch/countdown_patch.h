// Compiled Julia code gets every small object from one function, which ends by testing Julia's
// switch for the allocation hook. Even an empty hook slows that function by over a tenth, so we
// turn the test into a countdown of bytes, which calls the hook only when it runs out.
#pragma once

#include <cstdint>

namespace pagescope::gc::julia {

class CountdownPatch {
 public:
  // When the function calls the hook. Each is the opcode of a short jump after the subtraction.
  enum class Calls : uint8_t { never = 0x70, when_due = 0x7e, always = 0xeb };

  // Looks for the test in `allocator`, of which kSearched bytes must be readable.
  CountdownPatch(uint8_t* allocator, const int* julias_switch);
  // False unless the code is exactly what we know how to change.
  bool is_possible() const { return test_ != nullptr; }

  // Only while no thread can be in the middle of the test. `countdown` is the calling thread's
  // instance of an initial-exec thread_local. Until set() is called, the mode is `always`.
  void apply(const int64_t* countdown);
  // At any time after that.
  void set(Calls calls);

  static constexpr int kSearched = 512;

 private:
  uint8_t* test_ = nullptr;
};

}  // namespace pagescope::gc::julia
