// Both patchers are given machine code, which is then run.
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstring>
#include <vector>

#include "julia/patch/countdown_patch.h"
#include "julia/patch/detour.h"
#include "recorder/guard.h"

namespace pagescope::gc::julia {
namespace {

using Code = std::vector<uint8_t>;
using Function = int64_t(int64_t);

constexpr size_t kPage = 4096;

class Executable {
 public:
  explicit Executable(const Code& code, size_t offset = 0) : start(page_ + offset) {
    std::memcpy(start, code.data(), code.size());
    mprotect(page_, kPage, PROT_READ | PROT_EXEC);
  }
  Executable(const Executable&) = delete;
  ~Executable() { munmap(page_, kPage); }

  int64_t operator()(int64_t argument) const {
    return reinterpret_cast<Function*>(start)(argument);
  }

 private:
  uint8_t* const page_ = static_cast<uint8_t*>(
      mmap(nullptr, kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

 public:
  uint8_t* const start;
};

Code operator+(Code first, const Code& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Code add_one() { return {0x48, 0x8d, 0x47, 0x01}; }  // lea 1(%rdi), %rax

Function* original = nullptr;
int64_t doubled(int64_t argument) { return 2 * original(argument); }
int64_t negated(int64_t argument) { return -argument; }

TEST(Detour, TheReplacementCanStillCallWhatEachUsualPrologueBegan) {
  const std::vector<std::pair<Code, Code>> prologues_and_epilogues{
      {{0x55, 0x48, 0x89, 0xe5, 0x41, 0x54}, {0x41, 0x5c, 0x5d, 0xc3}},         // push, mov, push
      {{0xf3, 0x0f, 0x1e, 0xfa, 0x53}, {0x5b, 0xc3}},                           // endbr64, push
      {{0x53, 0x48, 0x83, 0xec, 0x10}, {0x48, 0x83, 0xc4, 0x10, 0x5b, 0xc3}},   // a short sub
      {{0x48, 0x81, 0xec, 0, 1, 0, 0}, {0x48, 0x81, 0xc4, 0, 1, 0, 0, 0xc3}}};  // a long one
  for (const auto& [prologue, epilogue] : prologues_and_epilogues) {
    const Executable function(prologue + add_one() + epilogue);
    ASSERT_EQ(function(20), 21);
    original = nullptr;
    detour(function.start, doubled, original);
    EXPECT_EQ(function(20), 42);
  }
}

TEST(Detour, WhatIsRelativeToItsAddressStillMeansTheSame) {
  const Code leave{0xc3};
  const std::vector<Code> functions{
      // push; lea 10(%rip), %rax; pop; mov (%rax), %rax; add %rdi, %rax; ret; padding; and then a 1
      {0x55, 0x48, 0x8d, 0x05, 10,   0, 0, 0, 0x5d, 0x48, 0x8b, 0x00, 0x48,
       0x01, 0xf8, 0xc3, 0x90, 0x90, 1, 0, 0, 0,    0,    0,    0,    0},
      Code{0x48, 0x85, 0xff, 0x75, 0x01, 0xc3} + add_one() + leave,  // test; a jne that is taken
      Code{0x48, 0x85, 0xff, 0x0f, 0x84, 5, 0, 0, 0} + add_one() + leave +
          leave,                                          // one that is not
      Code{0xe8, 1, 0, 0, 0, 0xc3} + add_one() + leave,   // call
      Code{0xe9, 1, 0, 0, 0, 0xc3} + add_one() + leave};  // jmp
  for (const Code& code : functions) {
    const Executable function(code);
    ASSERT_EQ(function(20), 21);
    original = nullptr;
    detour(function.start, doubled, original);
    EXPECT_EQ(function(20), 42);
  }
}

TEST(Detour, AFunctionThatLoopsIntoItsFirstBytesIsRefusedAndLeftAlone) {
  // xor %eax, %eax; then inc %rax, until it is above %rdi
  const Executable function({0x31, 0xc0, 0x48, 0xff, 0xc0, 0x48, 0x39, 0xf8, 0x7e, 0xf8, 0xc3});
  original = nullptr;
  EXPECT_THROW(detour(function.start, doubled, original), Error);
  EXPECT_EQ(original, nullptr);
  EXPECT_EQ(function(20), 21);

  replace(function.start, reinterpret_cast<void*>(negated));
  EXPECT_EQ(function(20), -20);
}

TEST(Detour, AJumpThatOneStoreCannotWriteIsRefused) {
  const Executable function(add_one() + Code{0xc3}, 4);
  EXPECT_THROW(replace(function.start, reinterpret_cast<void*>(negated)), Error);
  EXPECT_EQ(function(20), 21);
}

constexpr int kSwitchOffset = 1024;
constexpr int64_t kPlain = 8;
constexpr int64_t kHooked = -1;
[[gnu::tls_model("initial-exec")]] thread_local int64_t countdown = 0;

// Julia's allocator in miniature. It takes a size, and returns kPlain or kHooked. Its switch lies
// on its own page, and is off.
Code allocator(uint8_t move_of_size = 0xee, const Code& last = {}) {
  const Code entry{0x55, 0x48, 0x89, 0xe5, 0x41, 0x55, 0x48, 0x83, 0xec, 0x18,  // a frame
                   0x49, 0x89, 0xfd, 0x31, 0xc0};  // the size to %r13, and 0 to %rax
  const Code leave{0x48, 0x83, 0xc4, 0x18, 0x41, 0x5d, 0x5d, 0xc3};
  const auto to_switch = static_cast<uint16_t>(kSwitchOffset - entry.size() - 7);
  const Code test{0x48,
                  0x8d,
                  0x15,
                  static_cast<uint8_t>(to_switch),
                  static_cast<uint8_t>(to_switch >> 8),
                  0,
                  0,
                  0x48,
                  0x83,
                  0xc0,
                  0x08,
                  0x8b,
                  0x12,
                  0x85,
                  0xd2,
                  0x75,
                  static_cast<uint8_t>(leave.size())};
  const Code hook{
      0x48, 0x89, 0x45,         0xe8, 0x4c, 0x89, 0xe2,
      0x4c, 0x89, move_of_size, 0x48, 0x83, 0xc8, 0xff};  // its arguments, then kHooked to %rax
  return entry + test + leave + hook + leave + last;
}

CountdownPatch patch_for(const Executable& function, int switch_offset = kSwitchOffset) {
  return {function.start, reinterpret_cast<const int*>(function.start + switch_offset)};
}

TEST(CountdownPatch, TheHookIsCalledAlwaysNeverOrWhenTheBytesRunOut) {
  const Executable function(allocator());
  ASSERT_EQ(function(16), kPlain);
  CountdownPatch patch = patch_for(function);
  ASSERT_TRUE(patch.is_possible());

  countdown = 116;
  patch.apply(&countdown);
  EXPECT_EQ(function(16), kHooked);
  patch.set(CountdownPatch::Calls::when_due);
  EXPECT_EQ(function(48), kPlain);
  EXPECT_EQ(function(48), kPlain);
  EXPECT_EQ(countdown, 4);
  EXPECT_EQ(function(4), kHooked);
  patch.set(CountdownPatch::Calls::never);
  EXPECT_EQ(function(48), kPlain);
}

TEST(CountdownPatch, CodeThatDiffersIsNotTouched) {
  constexpr uint8_t kSizeInR12 = 0xe6;
  EXPECT_FALSE(patch_for(Executable(allocator(kSizeInR12))).is_possible());
  EXPECT_FALSE(patch_for(Executable(allocator()), kSwitchOffset + 4).is_possible());
  const auto back_into_the_test = static_cast<uint8_t>(22 - (allocator().size() + 2));
  EXPECT_FALSE(patch_for(Executable(allocator(0xee, {0xeb, back_into_the_test}))).is_possible());
}

}  // namespace
}  // namespace pagescope::gc::julia
