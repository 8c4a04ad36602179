#include "recorder/unwind/unwinder.h"

#include <cstddef>

#include "recorder/memory/hash.h"

namespace pagescope::gc {
namespace {

using Kind = FrameRule::Kind;

constexpr unsigned kMostSteps = 4096;
constexpr uint64_t kWord = 8;
constexpr unsigned kAddressBits = 47;
constexpr uint32_t kPrologue = 0xe5894855;  // push %rbp; mov %rsp,%rbp

}  // namespace

void Unwinder::begin(const CodeFiles& files, pid_t reader, const Registers& registers) noexcept {
  files_ = &files;
  registers_ = registers;
  is_interrupted_ = true;
  steps_ = 0;
  stack.reset(reader);
  code.reset(reader);
  look_up();
}

void Unwinder::look_up() noexcept {
  Found& known = cache_[hash_of(call(), kCacheBits)];
  if (const uint32_t version = files_->version();
      known.call != call() || known.version != version) {
    known = {call(), {}, files_->number_at(call()), version};
    if (known.file) known.rule = find_frame_rule(code, (*files_)[known.file].frame_table, call());
  }
  found_ = known;
}

bool Unwinder::follows_call(uint64_t address) noexcept {
  constexpr uint8_t kDirect = 0xe8, kIndirect = 0xff;
  const auto before = code.read<std::array<uint8_t, 7>>(address - 7);
  if (!before) return false;
  for (const size_t length : {2, 3, 4, 6, 7})
    if ((*before)[7 - length] == kIndirect && ((*before)[8 - length] & 0x38) == 0x10) return true;
  return (*before)[2] == kDirect;
}

// A function has no frame yet in its first two instructions, and none any more at its last.
FrameRule Unwinder::rule_without_table() noexcept {
  constexpr uint8_t kReturn = 0xc3;
  if (is_interrupted_) {
    if (code.read<uint32_t>(call()) == kPrologue || code.read<uint8_t>(call()) == kReturn)
      return {0, 8, 0, Kind::from_stack_pointer};
    if (code.read<uint32_t>(call() - 1) == kPrologue) return {0, 16, -16, Kind::from_stack_pointer};
  }
  return {0, 16, -16, Kind::from_frame_pointer};
}

// What the function's start subtracts from the stack pointer, or 0.
uint64_t Unwinder::size_of_locals() noexcept {
  constexpr uint64_t kAlignment = 16, kLongestFunction = 64U << 10, kLongestPrologue = 48;
  constexpr uint32_t kSubtractByte = 0xec8348, kSubtractWord = 0xec8148;
  uint64_t start = function() ? function() : call() - call() % kAlignment;
  for (; !function() && code.read<uint32_t>(start) != kPrologue; start -= kAlignment)
    if (call() - start > kLongestFunction) return 0;
  for (uint64_t at = start; at < std::min(call(), start + kLongestPrologue); ++at) {
    const uint32_t opcode = code.read<uint32_t>(at).value_or(0) & 0xffffff;
    if (opcode == kSubtractByte) return std::max<int8_t>(0, code.read<int8_t>(at + 3).value_or(0));
    if (opcode == kSubtractWord) return std::max(0, code.read<int32_t>(at + 3).value_or(0));
  }
  return 0;
}

// For a waiting thread, whose frame pointer the kernel does not show. It points just below the
// first return address above the locals. The locals are skipped: they may hold stale ones.
std::optional<uint64_t> Unwinder::find_frame_pointer() noexcept {
  constexpr uint64_t kFarthest = 1024;
  const uint64_t first = registers_.stack_pointer + size_of_locals();
  for (uint64_t slot = first + first % (2 * kWord); slot < first + kFarthest; slot += 2 * kWord)
    if (follows_call(stack.read(slot + kWord).value_or(0))) return slot;
  return std::nullopt;
}

bool Unwinder::next() noexcept {
  const FrameRule rule = found_.rule.kind == Kind::none ? rule_without_table() : found_.rule;
  if (rule.kind == Kind::outermost || ++steps_ > kMostSteps) return false;
  Registers caller = registers_;
  if (rule.kind == Kind::signal) {
    const auto saved = [&](int which) {
      return stack.read(registers_.stack_pointer + offsetof(ucontext_t, uc_mcontext.gregs) +
                        which * kWord);
    };
    caller = {saved(REG_RIP).value_or(0), saved(REG_RSP).value_or(0), saved(REG_RBP)};
  } else {
    const std::optional<uint64_t> base = rule.kind == Kind::from_stack_pointer
                                             ? registers_.stack_pointer
                                         : registers_.frame_pointer ? registers_.frame_pointer
                                                                    : find_frame_pointer();
    caller.stack_pointer = base.value_or(0) + rule.offset;
    if (caller.stack_pointer <= registers_.stack_pointer) return false;
    caller.program_counter = stack.read(caller.stack_pointer - kWord).value_or(0);
    if (rule.saved_frame_pointer)
      caller.frame_pointer = stack.read(caller.stack_pointer + rule.saved_frame_pointer);
  }
  if (!caller.program_counter || caller.program_counter >> kAddressBits) return false;
  registers_ = caller;
  is_interrupted_ = rule.kind == Kind::signal;
  look_up();
  return true;
}

}  // namespace pagescope::gc
