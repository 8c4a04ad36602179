// AsyncGetCallTrace gives up in a stub, and in a method whose frame is not whole. Compiled code
// does its allocating and copying in stubs, so we find the caller of those, and ask about that.
#include "hotspot/time/running_stack.h"

#include "hotspot/attribution/native_calls.h"

namespace pagescope::gc::hotspot {
namespace {

constexpr uint64_t kWord = 8;

struct Scratch {
  std::array<CallFrame, kDeepestStack> frames;
  ucontext_t context;
};

// The target of the `call rel32`, or `movabs $target,%r10; call *%r10`, that ends at `end`; or 0.
Address target_of_call(CodeWindow& code, Address end) {
  constexpr uint8_t kCall = 0xe8;
  constexpr uint16_t kLoadTarget = 0xba49;
  if (code.read<uint8_t>(end - 5) == kCall) return end + code.read<int32_t>(end - 4).value_or(0);
  return code.read<uint16_t>(end - 13) == kLoadTarget ? code.read(end - 11).value_or(0) : 0;
}

// The return address is the first word on the stack that follows a call of this very code. Before a
// frame has been built it is one of the first two, and then the call may have gone by a table.
std::optional<Registers> caller_of(const Layout& layout, const Registers& inner, bool may_be_bare,
                                   Unwinder& memory) {
  constexpr uint64_t kLargestFrame = 4096, kLongestStub = 16U << 10;
  for (uint64_t offset = 0; offset < kLargestFrame; offset += kWord) {
    const Address slot = inner.stack_pointer + offset;
    const Address word = memory.stack.read(slot).value_or(0);
    if (!layout.sampling.code.contains(word)) continue;
    if (inner.program_counter - target_of_call(memory.code, word) < kLongestStub ||
        (may_be_bare && offset <= kWord && memory.follows_call(word)))
      return Registers{word, slot + kWord,
                       offset ? memory.stack.read(slot - kWord) : inner.frame_pointer};
  }
  return std::nullopt;
}

class Reader {
 public:
  Reader(const Layout& layout, JNIEnv* jni, StackReading& stack)
      : layout_(layout), jni_(jni), stack_(stack), scratch_(stack.spare<Scratch>()) {}

  // In Java code, or in a stub or a C function that it calls with no change of state.
  bool read_in_java() {
    Unwinder& unwinder = stack_.unwinder;
    while (unwinder.file() && unwinder.next()) {
    }
    const Registers top = unwinder.registers();
    if (unwinder.file()) {
      stack_.push(stack_.names->pack(kJvmFrame, "", 0, false));
      return true;
    }
    if (read_at(top)) return true;
    const std::optional<Registers> caller = caller_of(layout_, top, true, unwinder);
    return caller && read_at(*caller);
  }

  // The thread has noted where it left Java, and the JVM reads from there. For a moment we complete
  // that note, or move it to the stub's caller. No other thread reads it while this one is in the
  // VM.
  bool read_in_vm(Address thread) {
    const auto field = [&](Offset offset) -> auto& {
      return *reinterpret_cast<volatile Address*>(thread + offset);
    };
    auto& stack_pointer = field(layout_.sampling.last_stack_pointer);
    auto& program_counter = field(layout_.sampling.last_program_counter);
    auto& frame_pointer = field(layout_.sampling.last_frame_pointer);
    const Registers noted{program_counter, stack_pointer, frame_pointer};
    if (noted.program_counter && read_at(noted)) return true;
    if (!is_in_vm(thread)) return false;
    const auto note = [&](const Registers& place) {
      program_counter = place.program_counter;
      stack_pointer = place.stack_pointer;
      frame_pointer = place.frame_pointer.value_or(0);
    };
    const auto read_noting = [&](const Registers& place) {
      note(place);
      const bool was_read = read_at(place);
      note(noted);
      return was_read;
    };
    Registers whole = noted;
    if (!whole.program_counter)
      whole.program_counter = stack_.unwinder.stack.read(noted.stack_pointer - kWord).value_or(0);
    if (!layout_.sampling.code.contains(whole.program_counter)) return false;
    const std::optional<Registers> caller = caller_of(layout_, whole, false, stack_.unwinder);
    return (!noted.program_counter && read_noting(whole)) || (caller && read_noting(*caller));
  }

 private:
  bool is_in_vm(Address thread) const {
    return load<int>(thread + layout_.sampling.state) == layout_.sampling.in_vm;
  }

  bool read_at(const Registers& registers) {
    greg_t* values = scratch_.context.uc_mcontext.gregs;
    std::copy_n(stack_.context->uc_mcontext.gregs, NGREG, values);
    values[REG_RIP] = static_cast<greg_t>(registers.program_counter);
    values[REG_RSP] = static_cast<greg_t>(registers.stack_pointer);
    values[REG_RBP] = static_cast<greg_t>(registers.frame_pointer.value_or(0));
    const jint depth =
        read_call_frames(jni_, scratch_.context, scratch_.frames.data(), kDeepestStack);
    for (jint i = 0; i < depth; ++i) {
      const CallFrame& frame = scratch_.frames[i];
      stack_.push(frame.method ? location_of(frame.method, frame.bytecode)
                               : stack_.names->pack("(unknown method)", "", 0, false));
    }
    return depth > 0;
  }

  const Layout& layout_;
  JNIEnv* const jni_;
  StackReading& stack_;
  Scratch& scratch_;
};

}  // namespace

bool push_java_frames(const Layout& layout, Address thread, JNIEnv* jni,
                      StackReading& stack) noexcept {
  Reader reader(layout, jni, stack);
  return load(thread + layout.sampling.last_stack_pointer) ? reader.read_in_vm(thread)
                                                           : reader.read_in_java();
}

}  // namespace pagescope::gc::hotspot
