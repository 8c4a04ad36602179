// What modules and tasks refer to.
#pragma once

#include <functional>
#include <vector>

#include "julia/layout/runtime.h"

namespace pagescope::gc::julia {

// Visits the globals that the module defines itself, not those that it imports.
void for_each_global(const Runtime& julia, Address module,
                     const std::function<void(Address name, Address value)>& visit);

// The objects in a task's stack frames, outermost first, and the exceptions that it is handling.
std::vector<Address> locals_of(const Runtime& julia, Address task);

// The exception that the task is handling, without the LoadErrors around it; or 0.
Address latest_exception(const Runtime& julia, Address task);

}  // namespace pagescope::gc::julia
