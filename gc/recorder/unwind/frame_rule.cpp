// The formats are those of the Linux Standard Base, "Exception Frames", and of DWARF 5, 6.4.
#include "recorder/unwind/frame_rule.h"

namespace pagescope::gc {
namespace {

using Kind = FrameRule::Kind;

enum Register : uint8_t { kFramePointer = 6, kStackPointer = 7, kReturnAddress = 16 };

// After a read has failed, all give 0.
class Cursor {
 public:
  Cursor(CodeWindow& memory, uint64_t start) : at(start), memory_(memory) {}

  template <class T>
  T fixed() {
    const std::optional<T> value = has_failed ? std::nullopt : memory_.read<T>(at);
    has_failed = !value;
    at += sizeof(T);
    return value.value_or(0);
  }

  int64_t varying(bool is_signed = false) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 63;) {
      const auto byte = fixed<uint8_t>();
      value |= uint64_t{byte & 0x7fU} << shift;
      shift += 7;
      if (byte & 0x80) continue;
      return static_cast<int64_t>(is_signed && (byte & 0x40) ? value | UINT64_MAX << shift : value);
    }
    has_failed = true;
    return 0;
  }

  uint64_t pointer(uint8_t encoding) {
    constexpr uint8_t kFromHere = 0x10;
    const uint64_t base = (encoding & 0x70) == kFromHere ? at : 0;
    switch (encoding & 0xf) {
      case 0x0:
      case 0x4:
      case 0xc:
        return base + fixed<uint64_t>();
      case 0x3:
        return base + fixed<uint32_t>();
      case 0xb:
        return base + fixed<int32_t>();
      default:
        has_failed = true;
        return 0;
    }
  }

  // Of a record that starts here with its length.
  uint64_t end_of_record() {
    constexpr uint32_t kLongest = 1U << 20;
    const auto length = fixed<uint32_t>();
    has_failed |= length > kLongest;
    return at + length;
  }

  uint64_t at;
  bool has_failed = false;

 private:
  CodeWindow& memory_;
};

// The record of the last function that starts at or before the address, or 0.
uint64_t find_record(CodeWindow& memory, uint64_t table, uint64_t address) {
  constexpr uint32_t kUsualHeader = 0x3b031b01;  // what every linker writes: 32 bits for everything
  if (memory.read<uint32_t>(table) != kUsualHeader) return 0;
  const auto entry = [&](uint64_t index, uint64_t column) {
    return table + memory.read<int32_t>(table + 12 + 8 * index + 4 * column).value_or(0);
  };
  uint64_t low = 0;
  for (uint64_t high = memory.read<uint32_t>(table + 8).value_or(0); low < high;) {
    const uint64_t middle = (low + high) / 2;
    if (entry(middle, 0) <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? entry(low - 1, 1) : 0;
}

// What the functions of a file have in common. The cursor is left at its instructions.
struct Common {
  explicit Common(Cursor& in) : end(in.end_of_record()) {
    in.at += 5;  // its id and its version
    std::array<char, 8> letters{};
    for (size_t i = 0; i + 1 < letters.size() && (letters[i] = in.fixed<char>());) ++i;
    code_unit = in.varying();
    data_unit = in.varying(true);
    in.varying();  // which register the return address is
    in.has_failed |= letters[0] != 'z';
    const uint64_t length = in.varying();
    const uint64_t instructions = in.at + length;
    for (const char letter : letters) {
      if (letter == 'R') encoding = in.fixed<uint8_t>();
      if (letter == 'L') in.fixed<uint8_t>();
      if (letter == 'P') in.pointer(in.fixed<uint8_t>());
      is_signal |= letter == 'S';
    }
    in.at = instructions;
  }

  uint64_t end;
  uint64_t code_unit = 0, data_unit = 0;
  uint8_t encoding = 0;
  bool is_signal = false;
};

// Follows a function's instructions up to an address, for the three registers that matter.
class Interpreter {
 public:
  Interpreter(const Common& common, uint64_t function, uint64_t address)
      : common_(common), here_(function), address_(address) {}

  void run(Cursor& in, uint64_t end) {
    while (in.at < end && here_ <= address_ && !in.has_failed) step(in);
  }

  FrameRule rule;

 private:
  uint64_t scaled(Cursor& in, bool is_signed) const {
    return in.varying(is_signed) * common_.data_unit;
  }
  void advance(uint64_t units) { here_ += units * common_.code_unit; }
  void save(int64_t which, uint64_t offset) {
    if (which == kFramePointer) rule.saved_frame_pointer = static_cast<int16_t>(offset);
  }
  void base_on(int64_t which) {
    rule.kind = which == kStackPointer   ? Kind::from_stack_pointer
                : which == kFramePointer ? Kind::from_frame_pointer
                                         : Kind::none;
  }

  // Compilers write two kinds of expression. That of an imported function's stub starts from the
  // stack pointer. That of a realigned stack is not followed, since its frame pointers suffice.
  void follow_expression(Cursor& in) {
    constexpr uint16_t kStackPointerPlusEight = 0x0877;
    const uint64_t length = in.varying();
    const uint64_t end = in.at + length;
    rule.kind = Kind::none;
    if (in.fixed<uint16_t>() == kStackPointerPlusEight) rule = {0, 8, 0, Kind::from_stack_pointer};
    in.at = end;
  }

  void step(Cursor& in) {
    const auto code = in.fixed<uint8_t>();
    const uint8_t operand = code & 0x3f;
    if (code >> 6 == 1) return advance(operand);
    if (code >> 6 == 2) return save(operand, scaled(in, false));
    if (code >> 6 == 3) return save(operand, 0);
    switch (code) {
      case 0x00:  // nop
        return;
      case 0x02:  // advance_loc1, 2 and 4
        return advance(in.fixed<uint8_t>());
      case 0x03:
        return advance(in.fixed<uint16_t>());
      case 0x04:
        return advance(in.fixed<uint32_t>());
      case 0x05:    // offset_extended
      case 0x11: {  // offset_extended_sf
        const int64_t which = in.varying();
        return save(which, scaled(in, code == 0x11));
      }
      case 0x06:  // restore_extended
      case 0x08:  // same_value
        return save(in.varying(), 0);
      case 0x07:  // undefined
        if (in.varying() == kReturnAddress) rule.kind = Kind::outermost;
        return;
      case 0x09:  // register
        in.has_failed |= in.varying() == kReturnAddress;
        [[fallthrough]];
      case 0x2e:  // GNU_args_size
        in.varying();
        return;
      case 0x0a:  // remember_state
        remembered_[depth_++ % remembered_.size()] = rule;
        return;
      case 0x0b:  // restore_state
        rule = remembered_[--depth_ % remembered_.size()];
        return;
      case 0x0c:  // def_cfa
        base_on(in.varying());
        [[fallthrough]];
      case 0x0e:  // def_cfa_offset
        rule.offset = static_cast<int32_t>(in.varying());
        return;
      case 0x0d:  // def_cfa_register
        return base_on(in.varying());
      case 0x0f:  // def_cfa_expression
        return follow_expression(in);
      case 0x10:    // expression
      case 0x16: {  // val_expression
        in.varying();
        const uint64_t length = in.varying();
        in.at += length;
        return;
      }
      default:
        in.has_failed = true;
    }
  }

  const Common& common_;
  uint64_t here_;
  const uint64_t address_;
  std::array<FrameRule, 4> remembered_{};
  size_t depth_ = 0;
};

}  // namespace

FrameRule find_frame_rule(CodeWindow& memory, uint64_t table, uint64_t address) noexcept {
  Cursor own(memory, find_record(memory, table, address));
  const uint64_t end = own.end_of_record();
  const uint64_t link = own.at;
  Cursor shared(memory, link - own.fixed<uint32_t>());
  const Common common(shared);
  const uint64_t function = own.pointer(common.encoding);
  const uint64_t size = own.pointer(common.encoding & 0xf);
  const uint64_t extra = own.varying();
  own.at += extra;
  if (own.has_failed || shared.has_failed || address - function >= size) return {};
  if (common.is_signal) return {function, 0, 0, Kind::signal};

  Interpreter interpreter(common, function, address);
  interpreter.run(shared, common.end);
  interpreter.run(own, end);
  FrameRule rule = own.has_failed || shared.has_failed ? FrameRule{} : interpreter.rule;
  rule.function = function;
  return rule;
}

}  // namespace pagescope::gc
