// Prints types during a collection, where Julia's own printer is neither safe nor bounded.
#pragma once

#include <string>

#include "julia/layout/runtime.h"

namespace pagescope::gc::julia {

enum class Spelling {
  usual,     // Vector{Int64}, Main.Shop.Order
  built_in,  // Array{Int64, 1}, Shop.Order: as in Profile.take_page_profile
};

// Empty if `tag` does not lead to a type. A name past 16,384 bytes or 32 levels is shortened, and
// then ends with the type's hash, so that two of them stay apart.
std::string type_name(const Runtime& julia, Address tag, Spelling spelling);

std::string module_name(const Runtime& julia, Address module);
// The Symbol that the methods of a function are named by, from the TypeName of its type; or 0.
Address function_name_of(const Runtime& julia, Address type_name);

}  // namespace pagescope::gc::julia
