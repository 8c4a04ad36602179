// What modules and tasks refer to.
#pragma once

#include <vector>

#include "julia/runtime.h"

namespace pagescope::gc::julia {

struct Global {
  Address name;
  Address value;
};

// Those that the module defines itself, not those that it imports.
std::vector<Global> globals_of(const Runtime& julia, Address module);

// The objects in a task's stack frames, outermost first, and the exceptions that it is handling.
std::vector<Address> locals_of(const Runtime& julia, Address task);

}  // namespace pagescope::gc::julia
