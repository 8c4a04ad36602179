#include "julia/patch/relocation.h"

#include <capstone.h>

#include <cstring>

#include "recorder/guard.h"

namespace pagescope::gc {
namespace {

using Code = std::vector<uint8_t>;

constexpr size_t kLongestInstruction = 15;
constexpr size_t kSearchedForLoops = 1024;
constexpr uint64_t kPage = 4096;

[[noreturn]] void refuse(const char* why) {
  throw Error(std::string("a function of this runtime cannot be hooked, because ") + why);
}

class Decoder {
 public:
  explicit Decoder(const uint8_t* code) : next_(code) {
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &handle_) != CS_ERR_OK) throw std::bad_alloc();
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    current_.detail = &detail_;
  }
  Decoder(const Decoder&) = delete;
  ~Decoder() { cs_close(&handle_); }

  // Null if no instruction ends within `room` bytes.
  const cs_insn* next(size_t room = kLongestInstruction) {
    uint64_t address = position();
    return cs_disasm_iter(handle_, &next_, &room, &address, &current_) ? &current_ : nullptr;
  }
  uint64_t position() const { return reinterpret_cast<uint64_t>(next_); }
  bool is_in(cs_group_type group) const { return cs_insn_group(handle_, &current_, group); }
  // Of a jump or a call to a fixed place. Otherwise 0.
  uint64_t target() const {
    const cs_x86_op& first = detail_.x86.operands[0];
    const bool branches = is_in(CS_GRP_JUMP) || is_in(CS_GRP_CALL) || is_in(CS_GRP_BRANCH_RELATIVE);
    return branches && detail_.x86.op_count && first.type == X86_OP_IMM ? first.imm : 0;
  }

 private:
  csh handle_ = 0;
  const uint8_t* next_;
  cs_insn current_{};
  cs_detail detail_{};
};

template <class Number>
void append(Code& code, Number number) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(&number);
  code.insert(code.end(), bytes, bytes + sizeof number);
}

void append_jump(Code& code, uint64_t target) {
  code.insert(code.end(), {0xff, 0x25, 0, 0, 0, 0});  // jmp *0(%rip)
  append(code, target);
}

// It returns into the function itself, so that unwinders never see our code.
void append_call(Code& code, uint64_t target, uint64_t returns_to) {
  code.insert(code.end(), {0xff, 0x35, 14, 0, 0, 0});  // push the word that follows the jump
  append_jump(code, target);
  append(code, returns_to);
}

// The opposite condition skips a jump that reaches anywhere.
void append_branch(Code& code, const cs_x86& branch, uint64_t target) {
  const bool is_short = (branch.opcode[0] & 0xf0) == 0x70;
  if (!is_short && (branch.opcode[0] != 0x0f || (branch.opcode[1] & 0xf0) != 0x80))
    refuse("it starts with a kind of jump that cannot be moved");
  const uint8_t condition = branch.opcode[is_short ? 0 : 1] & 0xf;
  code.insert(code.end(), {static_cast<uint8_t>(0x70 | (condition ^ 1)), 14});
  append_jump(code, target);
}

void append_plain(Code& code, const cs_insn& instruction, uint64_t destination) {
  const cs_x86& x86 = instruction.detail->x86;
  const size_t start = code.size();
  code.insert(code.end(), instruction.bytes, instruction.bytes + instruction.size);
  for (int i = 0; i < x86.op_count; ++i) {
    if (x86.operands[i].type != X86_OP_MEM || x86.operands[i].mem.base != X86_REG_RIP) continue;
    const int64_t distance = x86.operands[i].mem.disp +
                             static_cast<int64_t>(instruction.address - (destination + start));
    const auto narrow = static_cast<int32_t>(distance);
    if (narrow != distance) refuse("its data is too far from any free address");
    std::memcpy(&code[start + x86.encoding.modrm_offset + 1], &narrow, sizeof narrow);
  }
}

// It reads on to the end of the page, since the function's own end is not known.
void refuse_loops_into(Decoder& decoder, uint64_t function, size_t bytes) {
  const uint64_t end = std::min(function + kSearchedForLoops, (function / kPage + 1) * kPage);
  while (decoder.position() < end) {
    const cs_insn* instruction = decoder.next(end - decoder.position());
    if (!instruction) return;
    const bool may_be_call = instruction->id == X86_INS_CALL || instruction->id == X86_INS_JMP;
    const uint64_t offset = decoder.target() - function;
    if (offset < bytes && (offset || !may_be_call)) refuse("it jumps back into its first bytes");
  }
}

}  // namespace

Code far_jump_to(const void* target) {
  Code code;
  append_jump(code, reinterpret_cast<uint64_t>(target));
  return code;
}

Code relocate_start(const uint8_t* function, size_t bytes, const uint8_t* destination) {
  const auto start = reinterpret_cast<uint64_t>(function);
  Decoder decoder(function);
  Code code;
  for (bool has_left = false; decoder.position() < start + bytes;) {
    const cs_insn* instruction = decoder.next();
    if (!instruction) refuse("it starts with an unknown instruction");
    const uint64_t target = decoder.target();
    const bool is_padding = instruction->id == X86_INS_NOP || instruction->id == X86_INS_INT3;
    if (has_left && !is_padding) refuse("it is too short");
    has_left |= instruction->id == X86_INS_JMP || decoder.is_in(CS_GRP_RET);
    if (target - start < bytes) refuse("it jumps back into its first bytes");
    if (decoder.is_in(CS_GRP_CALL) && !target) refuse("it starts with an indirect call");

    if (!target)
      append_plain(code, *instruction, reinterpret_cast<uint64_t>(destination));
    else if (instruction->id == X86_INS_CALL)
      append_call(code, target, decoder.position());
    else if (instruction->id == X86_INS_JMP)
      append_jump(code, target);
    else
      append_branch(code, instruction->detail->x86, target);
  }
  append_jump(code, decoder.position());
  refuse_loops_into(decoder, start, bytes);
  return code;
}

}  // namespace pagescope::gc
