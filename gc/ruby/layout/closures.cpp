// Assumed, and checked against the planted Procs: an env is its flags, its code, the end of its
// variables and their start. Code is its flags, a wrapper and a body. A body starts with its kind,
// its length and its instructions, each an address followed by operands.
#include "ruby/layout/closures.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/load.h"
#include "recorder/ledger/own_address_space.h"

namespace pagescope::gc::ruby {
namespace {

constexpr size_t kWordsAfterLocals = 2;  // before the one that the env points to
constexpr size_t kBodyBytes = 400;
constexpr Value kLargestOperand = 1024;
constexpr int kDeepestBlock = 8;

struct {
  size_t names = 0, count = 0;  // offsets in a body
  // Instructions whose first operand is no variable of an outer scope.
  std::array<Value, 32> harmless{};
  bool knows_uses = false;
} learnt;

Value body_of(Value code) { return code ? word_of(code, 2) : 0; }
Value code_of(Value env) { return word_of(env, 1); }
size_t count_of(Value env) { return (word_of(env, 2) - word_of(env, 3)) / 8 - kWordsAfterLocals; }

template <class Visit>
void for_each_small_operand(Value code, Visit visit) {
  const Value body = body_of(code);
  const auto* words = load<const Value*>(body + 8);
  for (uint32_t i = 1; i < load<uint32_t>(body + 4); ++i)
    if (words[i] < kLargestOperand) visit(words[i - 1], words[i]);
}

bool mentions(Value code, Value operand, int depth) {
  if (depth > kDeepestBlock || !body_of(code)) return true;
  bool is_found = false;
  for_each_small_operand(code, [&](Value instruction, Value word) {
    is_found |= word == operand && instruction >= kLargestOperand &&
                !std::count(learnt.harmless.begin(), learnt.harmless.end(), instruction);
  });
  // Find the blocks inside it. It also refers to the code around it, but not from an instruction.
  std::vector<Value> blocks;
  const auto* words = load<const Value*>(body_of(code) + 8);
  const auto* end = words + load<uint32_t>(body_of(code) + 4);
  for_each_child(code, [&](Value child) {
    if (vm.is_bytecode(child) && std::count(words, end, child)) blocks.push_back(child);
  });
  return is_found || std::any_of(blocks.begin(), blocks.end(),
                                 [&](Value block) { return mentions(block, operand, depth + 1); });
}

template <class Test>
size_t find_offset(size_t step, Test test) {
  for (size_t offset = step; offset < kBodyBytes; offset += step)
    if (test(offset)) return offset;
  return 0;
}

}  // namespace

bool is_env(Value object) { return vm.is_imemo(object, "env"); }

Value env_of(Value object) {
  Value env = 0;
  for_each_child(object, [&](Value child) {
    if (!env && child != object && is_env(child)) env = child;
  });
  return env;
}

void learn_closures(Value narrow, Value wide, Value self_contained) {
  constexpr size_t kNarrow = 7, kWide = 11;
  const OwnAddressSpace memory;
  const auto body_with = [&](Value proc, size_t locals) -> Value {
    const Value env = env_of(proc);
    const bool fits = env && count_of(env) == locals &&
                      memory.read<std::array<Value, 3>>(code_of(env)) &&
                      vm.is_bytecode(code_of(env));
    return fits ? body_of(code_of(env)) : 0;
  };
  const Value first = body_with(narrow, kNarrow), second = body_with(wide, kWide);
  if (!first || !second) return;
  const std::array<Id, 2> names{rb_intern("used"), rb_intern("unused")};
  learnt.names = find_offset(8, [&](size_t offset) {
    return memory.read<std::array<Id, 2>>(memory.read<Value>(first + offset).value_or(0)) == names;
  });
  learnt.count = find_offset(4, [&](size_t offset) {
    return memory.read<uint32_t>(first + offset) == kNarrow &&
           memory.read<uint32_t>(second + offset) == kWide;
  });

  const Value code = rb_proc_get_iseq(self_contained, nullptr);
  const auto length = memory.read<uint32_t>(body_of(code) + 4).value_or(0);
  const Value start = memory.read<Value>(body_of(code) + 8).value_or(0);
  if (length == 0 || length > 256 || !memory.read<Value>(start) ||
      !memory.read<Value>(start + 8 * Value{length - 1}))
    return;
  size_t known = 0;
  for_each_small_operand(code, [&](Value instruction, Value /*operand*/) {
    if (known < learnt.harmless.size()) learnt.harmless[known++] = instruction;
  });
  learnt.knows_uses = true;
  const Locals locals(env_of(narrow));
  const Value block = rb_proc_get_iseq(narrow, nullptr);
  learnt.knows_uses =
      locals.size() && locals.may_be_used(0, block) && !locals.may_be_used(1, block);
}

Locals::Locals(Value env) {
  const Value body = learnt.names && learnt.count ? body_of(code_of(env)) : 0;
  if (!body || !word_of(env, 2) || load<uint32_t>(body + learnt.count) != count_of(env)) return;
  size_ = count_of(env);
  names_ = load<const Id*>(body + learnt.names);
  values_ = reinterpret_cast<const Value*>(word_of(env, 3));
}

bool Locals::may_be_used(size_t index, Value block) const {
  return !learnt.knows_uses || !block || mentions(block, size_ + kWordsAfterLocals - index, 0);
}

}  // namespace pagescope::gc::ruby
