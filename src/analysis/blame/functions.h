// The call graph of the sampled allocations.
#pragma once

#include <string>
#include <vector>

#include "analysis/blame/selection.h"

namespace pagescope {

// The bytes of the stacks that a function is on. A stack counts once, however deep it recurses.
struct FunctionBytes {
  std::string function;
  std::string file;
  Bytes allocated_bytes = 0;
  Bytes live_bytes = 0;
};

struct FunctionUsage : FunctionBytes {
  bool is_user_code = false;
  Bytes own_allocated_bytes = 0;  // where it is the innermost frame
  Bytes own_live_bytes = 0;
  // With the bytes that went through each call, the most allocated first.
  std::vector<FunctionBytes> callers;
  std::vector<FunctionBytes> callees;
};

// The user's functions first, since the runtime's start-up frames are on every stack. Then the
// most allocated first. Only the selection's type applies.
std::vector<FunctionUsage> usage_by_function(const Snapshot& snapshot,
                                             const Selection& selection = {});

}  // namespace pagescope
