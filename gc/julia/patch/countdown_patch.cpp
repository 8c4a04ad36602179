#include "julia/patch/countdown_patch.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <initializer_list>
#include <string_view>

#include "julia/patch/detour.h"

namespace pagescope::gc::julia {
namespace {

constexpr int kAny = -1;
constexpr int kLeaSize = 7;
constexpr int kJumpOffset = 15;
constexpr int kTestSize = kJumpOffset + 2;

bool matches(const uint8_t* code, std::initializer_list<int> pattern) {
  return std::equal(pattern.begin(), pattern.end(), code,
                    [](int wanted, uint8_t byte) { return wanted == kAny || wanted == byte; });
}

// Where the displacement that ends at `end` leads.
template <class Displacement>
const uint8_t* target_of(const uint8_t* end) {
  Displacement distance = 0;
  std::memcpy(&distance, end - sizeof distance, sizeof distance);
  return end + distance;
}

bool tests_switch(const uint8_t* code, const int* julias_switch) {
  return matches(code, {0x48, 0x8d, 0x15, kAny, kAny, kAny, kAny,  // lea switch(%rip), %rdx
                        0x48, 0x83, 0xc0, 0x08,                    // add $8, %rax
                        0x8b, 0x12, 0x85, 0xd2,                    // mov (%rdx), %edx; test it
                        0x75}) &&                                  // jne
         target_of<int32_t>(code + kLeaSize) == reinterpret_cast<const uint8_t*>(julias_switch);
}

// Code that only returns needs neither %rdx nor the flags, which the patch changes.
bool only_returns(const uint8_t* code) {
  if (!matches(code, {0x48, 0x83, 0xc4})) return false;  // add $n, %rsp
  code += 4;
  const auto is_pop = [](uint8_t opcode) { return (opcode & 0xf8) == 0x58; };
  while (is_pop(code[0]) || (code[0] == 0x41 && is_pop(code[1]))) ++code;
  return code[0] == 0xc3;
}

// The hook's size is %r13, and its third argument is set afresh. First 1.12's order, then 1.10's.
bool calls_hook_with_r13(const uint8_t* code) {
  return matches(code, {0x48, 0x89, 0x45, kAny, 0x4c, 0x89, 0xe2, 0x4c, 0x89, 0xee}) ||
         matches(code, {0x48, 0x89, 0x45, kAny, 0x4c, 0x89, 0xee, 0x48, 0x89, 0xc7, 0xba});
}

// Takes every byte for the start of an instruction, so it errs towards yes.
bool may_jump_inside(const uint8_t* function, const uint8_t* test) {
  for (const uint8_t* at = function; at + 6 <= function + CountdownPatch::kSearched; ++at) {
    const uint8_t* target = test;
    if (at[0] == 0xeb || (at[0] & 0xf0) == 0x70) target = target_of<int8_t>(at + 2);
    if (at[0] == 0xe9) target = target_of<int32_t>(at + 5);
    if (at[0] == 0x0f && (at[1] & 0xf0) == 0x80) target = target_of<int32_t>(at + 6);
    if (target > test && target < test + kTestSize) return true;
  }
  return false;
}

}  // namespace

CountdownPatch::CountdownPatch(uint8_t* allocator, const int* julias_switch) {
  // In the first half, so that what a short jump reaches is in the searched bytes too.
  for (uint8_t* code = allocator; code < allocator + kSearched / 2; ++code) {
    if (!tests_switch(code, julias_switch)) continue;
    const uint8_t* after = code + kTestSize;
    const uint8_t* call = target_of<int8_t>(after);
    if (call > after && only_returns(after) && calls_hook_with_r13(call) &&
        !may_jump_inside(allocator, code))
      test_ = code;
    return;
  }
}

void CountdownPatch::apply(const int64_t* countdown) {
  std::array<uint8_t, kJumpOffset + 1> code{};
  constexpr std::string_view kStart =
      "\x48\x83\xc0\x08"       // add $8, %rax
      "\x66\x90"               // nop
      "\x64\x4c\x29\x2c\x25";  // sub %r13, %fs:offset
  std::copy(kStart.begin(), kStart.end(), code.begin());
  code[kJumpOffset] = static_cast<uint8_t>(Calls::always);
  const auto offset = static_cast<int32_t>(reinterpret_cast<intptr_t>(countdown) -
                                           reinterpret_cast<intptr_t>(__builtin_thread_pointer()));
  std::memcpy(&code[kJumpOffset - sizeof offset], &offset, sizeof offset);
  edit_code(test_, code.size(), [&] { std::memcpy(test_, code.data(), code.size()); });
}

void CountdownPatch::set(Calls calls) {
  uint8_t* jump = test_ + kJumpOffset;
  const auto opcode = static_cast<uint8_t>(calls);
  if (*jump != opcode)
    edit_code(jump, 1, [&] { __atomic_store_n(jump, opcode, __ATOMIC_SEQ_CST); });
}

}  // namespace pagescope::gc::julia
