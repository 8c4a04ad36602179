// The variables that a Proc keeps. Ruby has no API that reads them without running Ruby code, so
// where they are is learnt from planted Procs. If that fails, they merely have no names.
#pragma once

#include "ruby/layout/vm.h"

namespace pagescope::gc::ruby {

// The Procs are those of lib/pagescope/planted.rb.
void learn_closures(Value narrow, Value wide, Value self_contained);

// An env is one scope's variables, which Ruby moves to the heap once a Proc is made there.
bool is_env(Value object);
// The env of a Proc or a Binding, or the one around an env; or 0.
Value env_of(Value object);

class Locals {
 public:
  explicit Locals(Value env);

  size_t size() const { return size_; }  // 0 if they cannot be read
  Id name(size_t index) const { return names_[index]; }
  Value value(size_t index) const { return values_[index]; }
  // False only if the block's code, and that of the blocks in it, never mentions the variable.
  bool may_be_used(size_t index, Value block) const;

 private:
  size_t size_ = 0;
  const Id* names_ = nullptr;
  const Value* values_ = nullptr;
};

}  // namespace pagescope::gc::ruby
