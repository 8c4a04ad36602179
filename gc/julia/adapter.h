// The recorder's Adapter interface, implemented for Julia.
#pragma once

#include "julia/layout/type_names.h"
#include "recorder/adapter.h"

namespace pagescope::gc::julia {

Adapter& adapter(Spelling spelling = Spelling::usual);

}  // namespace pagescope::gc::julia
