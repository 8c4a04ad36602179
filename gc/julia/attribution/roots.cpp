#include "julia/attribution/roots.h"

#include <algorithm>

namespace pagescope::gc::julia {
namespace {

// The jl_partition_kinds whose restriction is a constant of the module's own. A wrong entry here
// would misname a holder, but could not lead to anything other than an object.
bool is_own_constant(uint64_t kind) {
  kind &= 0xf;
  return kind == 0x0 || kind == 0xa || kind == 0xb;
}

// A task that is not running may have had its stack copied away. This finds an address in the copy.
class StackView {
 public:
  StackView(const Runtime& julia, Address task) {
    const uint64_t copied = julia.task.copied_bytes(task);
    if (!copied || !julia.task.stack(task) || julia.task.thread(task)) return;
    top_ = julia.thread.stack_base(julia.threads()[julia.task.thread_id(task)]);
    bottom_ = top_ - copied;
    copy_ = julia.task.stack(task);
  }

  Address operator[](Address address) const {
    return load(bottom_ <= address && address < top_ ? address - bottom_ + copy_ : address);
  }

 private:
  Address bottom_ = 0, top_ = 0, copy_ = 0;
};

// A frame is its root count (times 4; bit 0 if the roots are indirect), the frame before, and
// roots.
void add_frame(const StackView& stack, Address frame, std::vector<Address>& locals) {
  const auto header = static_cast<uint32_t>(stack[frame]);
  for (uint32_t i = 0; i < header >> 2; ++i) {
    Address root = stack[frame + (2 + Address{i}) * sizeof(Address)];
    if (header & 1) {
      root = stack[root];
    } else if (root & 1) {  // an object being finalized, followed by a C function
      root &= ~Address{1};
      ++i;
    }
    if (root >= kSmallTagLimit && !(root & 2)) locals.push_back(root);
  }
}

// From its top down, the stack holds an exception, the length of its backtrace, and the backtrace.
void add_exceptions(Address stack, std::vector<Address>& locals) {
  const Words entries = words_at(stack + 2 * sizeof(Address), load(stack));
  for (size_t top = entries.count; top >= 2; top -= std::min(top, 2 + entries[top - 2]))
    locals.push_back(entries[top - 1]);
}

}  // namespace

void for_each_global(const Runtime& julia, Address module,
                     const std::function<void(Address name, Address value)>& visit) {
  const auto& fields = julia.binding;
  for (const Address binding : elements_of(julia.module.bindings(module))) {
    if (!binding || julia.type_of(binding) != julia.builtin.binding) continue;
    if (fields.owner && fields.owner(binding) != binding) continue;
    const Address name = fields.global_ref_name(fields.global_ref(binding));
    if (fields.value(binding)) visit(name, fields.value(binding));
    for (Address partition = fields.partitions ? fields.partitions(binding) : 0;
         partition && julia.type_of(partition) != julia.builtin.binding;
         partition = fields.next_partition(partition))
      if (is_own_constant(fields.partition_kind(partition)) && fields.restriction(partition))
        visit(name, fields.restriction(partition));
  }
}

std::vector<Address> locals_of(const Runtime& julia, Address task) {
  std::vector<Address> locals;
  const StackView stack(julia, task);
  for (Address frame = julia.task.frames(task); frame; frame = stack[frame + sizeof(Address)])
    add_frame(stack, frame, locals);
  std::reverse(locals.begin(), locals.end());
  if (const Address exceptions = julia.task.exceptions(task)) add_exceptions(exceptions, locals);
  return locals;
}

Address latest_exception(const Runtime& julia, Address task) {
  const Address stack = julia.task.exceptions(task);
  if (!stack || load(stack) < 2) return 0;
  Address error = words_at(stack + 2 * sizeof(Address), 0)[load(stack) - 1];
  // A LoadError is a file, a line and an error.
  while (error && julia.type_of(error) == julia.builtin.load_error) error = words_at(error, 3)[2];
  return error;
}

}  // namespace pagescope::gc::julia
